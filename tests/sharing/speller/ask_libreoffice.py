"""Have LibreOffice install an extension, and print its suggestions for each wrong word.

This is run by a Python that has the module uno. The arguments are the name of LibreOffice's pipe,
the extension's URL, and then words as LANGUAGE:COUNTRY:WORD.
"""

import json
import os
import sys
import time
from contextlib import suppress

import uno
import unohelper
from com.sun.star.lang import Locale
from com.sun.star.task import XInteractionHandler
from com.sun.star.ucb import XCommandEnvironment
from com.sun.star.uno import Exception as UnoError


class Approving(unohelper.Base, XCommandEnvironment, XInteractionHandler):
    """Answers "OK" to the Extension Manager's question."""

    def getInteractionHandler(self):
        return self

    def getProgressHandler(self):
        return None

    def handle(self, request):
        approve = uno.getTypeByName("com.sun.star.task.XInteractionApprove")
        next(
            answer for answer in request.getContinuations() if answer.queryInterface(approve)
        ).select()


def create(context, service):
    return context.ServiceManager.createInstanceWithContext(f"com.sun.star.{service}", context)


def connect(pipe):
    resolver = create(uno.getComponentContext(), "bridge.UnoUrlResolver")
    for _ in range(1200):
        try:
            return resolver.resolve(f"uno:pipe,name={pipe};urp;StarOffice.ComponentContext")
        except UnoError:  # It is still starting. With a new profile, it also restarts once.
            time.sleep(0.1)
    raise TimeoutError


office = connect(sys.argv[1])
try:
    extensions = office.getValueByName("/singletons/com.sun.star.deployment.ExtensionManager")
    extensions.addExtension(sys.argv[2], (), "user", None, Approving())
    checker = create(office, "linguistic2.SpellChecker")
    wrong = {}
    for argument in sys.argv[3:]:
        language, country, word = argument.split(":")
        if answer := checker.spell(word, Locale(language, country, ""), ()):
            wrong[argument] = list(answer.getAlternatives())
    print(json.dumps(wrong), flush=True)
finally:
    with suppress(Exception):  # The connection may end before the answer, with various errors.
        create(office, "frame.Desktop").terminate()
os._exit(0)  # The threads of uno may crash if Python shuts down while LibreOffice does.
