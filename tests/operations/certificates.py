"""A private authority, and certificates that it signs."""

import subprocess


def _request(folder, name, days, *options):
    certificate, key = folder / f"{name}.pem", folder / f"{name}.key"
    subprocess.run(
        [
            *("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"),
            *("-subj", f"/CN={name}", "-days", str(days), "-keyout", key, "-out", certificate, *options),
        ],
        check=True,
        capture_output=True,
    )
    return certificate, key


def authority(folder, name="authority"):
    return _request(folder, name, 365, "-addext", "keyUsage=keyCertSign")


def signed(by, name, *, days=90):
    """For a name such as "IP:127.0.0.1". The certificate and its key."""
    extensions = ("-addext", f"subjectAltName={name}", "-addext", "basicConstraints=CA:FALSE")
    return _request(by[0].parent, "server", days, "-CA", by[0], "-CAkey", by[1], *extensions)
