"""A draft bilingual dictionary, which people can correct.

Start reading at ``building``. It finds the translations of the ``texts``, makes ``entries`` by
``drafting``, and applies people's ``corrections``. The modules ``sheet``, ``lift``, ``word`` and
``page`` write the entries.
"""
