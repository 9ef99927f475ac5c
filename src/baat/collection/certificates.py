"""The certificates that HTTPS trusts, for both crawling and downloading."""

import os
import ssl

import truststore


def system_context() -> ssl.SSLContext:
    """TLS settings that let the operating system verify certificates, as a browser does.

    Python alone does not see the certificates of macOS, or those that Windows fetches on demand.
    """
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    # truststore follows this variable only on Linux.
    if os.environ.get("SSL_CERT_FILE") and (file := ssl.get_default_verify_paths().cafile):
        context.load_verify_locations(file)
    return context


def certificate_problem(error: BaseException | None) -> str | None:
    """Say why a certificate was refused, if that caused the error. There is no full stop."""
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        wrapped = (part for part in error.args if isinstance(part, BaseException))  # By urllib3.
        error = error.__cause__ or next(wrapped, None)
    if error is None:
        return None
    reason = str(getattr(error, "verify_message", error)).strip().removesuffix(".")
    return (
        f"this computer does not trust the certificate ({reason}). Check the computer's date, "
        "and open the site in a browser: the network may want you to sign in"
    )
