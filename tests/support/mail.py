"""A real IMAP server, Dovecot, on loopback with a certificate of its own; and mail to put in it."""

import contextlib
import datetime
import email.utils
import grp
import os
import pwd
import shutil
import socket
import ssl
import subprocess
import tempfile
import time
from email.message import EmailMessage
from pathlib import Path

from imapclient import IMAPClient

from tests.support import tools

USER, PASSWORD = "pat@example.org", "pässword for tests"

_CONFIGURATION = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
protocols = imap
listen = 127.0.0.1
ssl_cert = <{folder}/certificate.pem
ssl_key = <{folder}/key.pem
default_login_user = {user}
default_internal_user = {user}
default_internal_group = {group}
first_valid_uid = 1
auth_failure_delay = 0
mail_location = maildir:{folder}/mail
passdb {{
  driver = passwd-file
  args = {folder}/passwords
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/mail
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {plain_port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""


class MailServer:
    def __init__(self, folder):
        self.certificate = folder / "certificate.pem"
        self.plain_port, self.tls_port = _free_ports()

    def source(self, folder, **given):
        table = {"kind": "imap", "host": "127.0.0.1", "port": self.tls_port, "username": USER}
        return table | {"folder": folder, "resolve_links": False} | given

    def client(self):
        context = ssl.create_default_context(cafile=self.certificate)
        client = IMAPClient("127.0.0.1", self.tls_port, ssl_context=context, timeout=20)
        client.plain_login(USER, PASSWORD)
        return client

    def deliver(self, folder, *mails, days_ago=0):
        arrived = datetime.datetime.now(datetime.UTC) - datetime.timedelta(days=days_ago)
        with self.client() as client:
            if not client.folder_exists(folder):
                client.create_folder(folder)
            for each in mails:
                client.append(folder, each, msg_time=arrived)


@contextlib.contextmanager
def running():
    # Dovecot will not read mail as root, and its sockets need a short path.
    account = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
    with tempfile.TemporaryDirectory(prefix="dovecot") as name:
        folder, server = Path(name), MailServer(Path(name))
        folder.chmod(0o755)
        (folder / "mail").mkdir()
        shutil.chown(folder / "mail", account.pw_uid, account.pw_gid)
        (folder / "passwords").write_text(f"{USER}:{{PLAIN}}{PASSWORD}\n", "utf-8")
        (folder / "passwords").chmod(0o644)
        _make_certificate(folder)
        names = {"user": account.pw_name, "group": grp.getgrgid(account.pw_gid).gr_name}
        (folder / "conf").write_text(_CONFIGURATION.format(folder=folder, **names, **vars(server)))
        with subprocess.Popen([tools.dovecot(), "-F", "-c", folder / "conf"]) as process:
            try:
                _wait_for(server.tls_port, process)
                yield server
            finally:
                process.terminate()


def mail(subject, body, *, sender="Harbour Brief <news@brief.example>", kind="html", **options):
    message = EmailMessage()
    headers = {"From": sender, "To": USER, "Subject": subject}
    headers["Message-ID"] = email.utils.make_msgid(domain="brief.example")
    for name, value in (headers | options.pop("headers", {})).items():
        message[name] = value
    message.set_content(body, subtype=kind, **options)
    return message.as_bytes()


def _make_certificate(folder):
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2"
    command += " -subj /CN=tests -addext subjectAltName=IP:127.0.0.1"
    command += " -keyout key.pem -out certificate.pem"
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)


def _free_ports():
    with (
        socket.create_server(("127.0.0.1", 0)) as one,
        socket.create_server(("127.0.0.1", 0)) as two,
    ):
        return one.getsockname()[1], two.getsockname()[1]


def _wait_for(port, process):
    deadline = time.monotonic() + 30
    while process.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.05)
    raise RuntimeError("Dovecot did not start.")
