"""How `run.py` installs, with the real pip and uv, from folders and from indexes on loopback.

Only uv's own wheel comes from the developer's index, once for the file.
"""

import base64
import contextlib
import datetime
import hashlib
import ipaddress
import os
import shutil
import ssl
import subprocess
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

import run
from tests.support import ROOT

SECRET = "opensesame"
SIGNED_IN = "Basic " + base64.b64encode(f"ada:{SECRET}".encode()).decode()
SETTINGS = ("PIP_", "UV_", "SSL_", "REQUESTS_CA", "CURL_CA", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY")


@pytest.fixture(autouse=True)
def no_settings(monkeypatch):
    for name in list(os.environ):
        if name.upper().startswith(SETTINGS):
            monkeypatch.delenv(name)


def wheel(folder, name, version="1.0", code=""):
    folder.mkdir(exist_ok=True)
    path, about = folder / f"{name}-{version}-py3-none-any.whl", f"{name}-{version}.dist-info"
    with zipfile.ZipFile(path, "w") as files:
        files.writestr(f"{name}.py", code)
        files.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
        files.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        files.writestr(f"{about}/RECORD", "")
    return path


class Index(BaseHTTPRequestHandler):
    """A simple index. It ignores the host in a request, so it also serves as a proxy."""

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def do_HEAD(self):
        served, name = self.server, self.path.rstrip("/").rpartition("/")[2]
        served.command_lines += command_lines()
        links = "".join(f'<a href="/{file}">{file}</a>' for file in served.files if file.startswith(f"{name}-"))
        content = served.files[name].read_bytes() if name in served.files else links.encode()
        admitted = not served.private or self.headers["Authorization"] == SIGNED_IN
        self.send_response(401 if not admitted else 200 if content else 404)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return content

    def log_message(self, *_):
        pass


def command_lines():
    lines = []
    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            lines.append(" ".join(child.cmdline()))
    return lines


@pytest.fixture
def index():
    with contextlib.ExitStack() as stack:

        def serve(*wheels, private=False, tls=None):
            served = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Index))
            served.files, served.private, served.command_lines = {path.name: path for path in wheels}, private, []
            if tls:
                served.socket = tls.wrap_socket(served.socket, server_side=True)
            served.host = f"127.0.0.1:{served.server_port}"
            served.url = f"http{'s' if tls else ''}://{f'ada:{SECRET}@' if private else ''}{served.host}/simple"
            threading.Thread(target=served.serve_forever, args=(0.05,), daemon=True).start()
            stack.callback(served.shutdown)
            return served

        yield serve


@pytest.fixture(scope="module")
def uv(tmp_path_factory):
    folder = tmp_path_factory.mktemp("uv")
    subprocess.run([sys.executable, "-m", "pip", "download", "--no-deps", "-d", folder, run._UV_PIN], check=True)
    return next(folder.iterdir())


@pytest.fixture(scope="module")
def released_environment(tmp_path_factory):
    """A `.venv` as the first release made it: with pip and without uv."""
    folder = tmp_path_factory.mktemp("released") / ".venv"
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    (folder / "created.stamp").touch()
    return folder


class Checkout:
    def __init__(self, folder):
        self.folder, self.venv = folder, folder / ".venv"
        shutil.copytree(ROOT / "causalfusion", folder / "causalfusion")
        shutil.copy(ROOT / "run.py", folder)
        self.require("demo==1.0")

    def require(self, *pins):
        (self.folder / "requirements.txt").write_text("\n".join(pins))

    def start(self, *arguments, pip_conf="", **variables):
        # These entries hide any index of this machine's, and the public one.
        nowhere = (self.folder / "no-index").as_uri()
        hiding = f"[global]\nindex-url = {nowhere}\nextra-index-url = {nowhere}\nfind-links = {self.folder}\n"
        (self.folder / "pip.conf").write_text(f"{hiding}[install]\n{pip_conf}")
        own = {"PIP_CONFIG_FILE": self.folder / "pip.conf", "PIP_NO_CACHE_DIR": 1, "PIP_RETRIES": 0}
        own |= {"UV_CACHE_DIR": self.folder / "cache", "UV_NO_CONFIG": 1, "UV_HTTP_RETRIES": 0}
        environment = os.environ | {name: str(value) for name, value in (own | variables).items()}
        command = [sys.executable, self.folder / "run.py", *(arguments or ["--help"])]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    def installer(self, package="demo-1.0"):
        return next(self.venv.rglob(f"{package}.dist-info/INSTALLER")).read_text().strip()


@pytest.fixture
def checkout(tmp_path, released_environment):
    made = Checkout(tmp_path / "checkout")
    shutil.copytree(released_environment, made.venv, symlinks=True)
    return made


@pytest.fixture
def demo(tmp_path):
    return wheel(tmp_path / "our wheels, 2", "demo")


@pytest.mark.slow
def test_uv_installs_once_and_again_when_the_requirements_change(tmp_path, uv, demo):
    checkout = Checkout(tmp_path / "checkout")
    offline = {"PIP_NO_INDEX": 1, "PIP_FIND_LINKS": f"{uv.parent} {demo.parent.as_uri()} {tmp_path / 'gone'}"}
    first, second = checkout.start(**offline), checkout.start(**offline)
    assert checkout.installer() == "uv"
    assert all(step in first.stderr for step in ("Creating .venv", "Fetching", "Installing", "demo==1.0", "Installed"))
    # That environment holds none of the libraries, so the help needs none.
    assert first.stdout.startswith("usage: causalfusion") and (second.stdout, second.stderr) == (first.stdout, "")

    wheel(demo.parent, "demo", "2.0")
    checkout.require("demo==2.0")
    assert "Fetching" not in checkout.start(**offline).stderr and checkout.installer("demo-2.0") == "uv"


@pytest.mark.slow
def test_an_environment_that_the_release_filled_is_used_as_it_is(checkout):
    (checkout.venv / "requirements.txt.stamp").write_text(hashlib.sha256(b"demo==1.0").hexdigest())
    ran = checkout.start("app", "--help")
    assert (ran.returncode, ran.stderr) == (0, "")


@pytest.mark.slow
def test_every_index_is_considered_and_no_password_is_shown(checkout, index, uv, demo):
    main = index(uv, demo, wheel(demo.parent, "other", "0.5"), private=True)
    extra = index(wheel(demo.parent, "demo", "0.5"), wheel(demo.parent, "other"), private=True)
    checkout.require("demo==1.0", "other==1.0")
    ran = checkout.start(pip_conf=f"index-url = {main.url}\nquiet = 1", PIP_EXTRA_INDEX_URL=extra.url)
    assert checkout.installer() == checkout.installer("other-1.0") == "uv"
    assert any("uv" in line and "--python" in line for line in main.command_lines)
    assert SECRET not in "".join([ran.stdout, ran.stderr, *main.command_lines, *extra.command_lines])


@pytest.mark.slow
def test_a_failure_of_both_installers_shows_no_password_and_is_not_remembered(checkout, index, uv, demo):
    served = index(uv, private=True)
    ran = checkout.start(PIP_INDEX_URL=served.url, PIP_FIND_LINKS=f"http://{SECRET}@{served.host}/links")
    assert ran.returncode == 1 and "because uv failed" in ran.stderr and "Could not install" in ran.stderr
    assert SECRET not in ran.stdout + ran.stderr
    served.files[demo.name] = demo
    assert checkout.start(PIP_INDEX_URL=served.url).returncode == 0 and checkout.installer() == "uv"


@pytest.mark.slow
@pytest.mark.parametrize("variable", ["PIP_INDEX_URL", "UV_INDEX"])
def test_an_address_that_cannot_be_parsed_is_not_shown(checkout, index, variable):
    ran = checkout.start(**{variable: f"http://ada:{SECRET}#1@{index().host}/simple"})
    assert ran.returncode == 1 and "not a valid URL" in ran.stderr and SECRET not in ran.stderr


@pytest.mark.slow
def test_without_uv_pip_installs_and_says_so(checkout, index, demo):
    ran = checkout.start(PIP_INDEX_URL=index(demo).url)
    assert ran.stdout.startswith("usage:") and "with pip, because uv could not be fetched" in ran.stderr
    assert checkout.installer() == "pip"


@pytest.mark.slow
def test_the_index_that_the_user_gave_uv_wins(checkout, index, uv, demo):
    checkout.start(PIP_NO_INDEX=1, PIP_FIND_LINKS=uv.parent, UV_INDEX_URL=index(demo).url)
    assert checkout.installer() == "uv"


@pytest.mark.slow
def test_the_proxy_is_used(checkout, index, uv, demo):
    checkout.start(PIP_INDEX_URL=index().url, pip_conf=f"proxy = http://{index(uv, demo).host}")
    assert checkout.installer() == "uv"


def certificate(path, issuer=None):
    """A key and a certificate for loopback, in one file. Without an issuer it is an authority's."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name = x509.Name.from_rfc4514_string(f"CN={path.stem}")
    signer, signed_by = issuer or (key, name)
    day = datetime.timedelta(days=1)
    made = x509.CertificateBuilder(signed_by, name, key.public_key(), x509.random_serial_number(), now - day, now + day)
    for extension in (
        x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]),
        x509.SubjectKeyIdentifier.from_public_key(key.public_key()),
        x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()),
        x509.KeyUsage(True, False, False, False, False, not issuer, False, False, False),
    ):
        made = made.add_extension(extension, critical=False)
    made = made.add_extension(x509.BasicConstraints(not issuer, None), critical=True).sign(signer, hashes.SHA256())
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(made.public_bytes(pem) + (private if issuer else b""))
    return key, name


@pytest.mark.slow
@pytest.mark.parametrize("trust", ["cert", "trusted-host"])
def test_a_private_authority_or_a_trusted_host_and_a_client_certificate(checkout, index, uv, demo, tmp_path, trust):
    authority, server, client = (tmp_path / f"{name}.pem" for name in ("authority", "server", "client"))
    issuer, tls = certificate(authority), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    certificate(server, issuer)
    certificate(client, issuer)
    tls.load_cert_chain(server)
    tls.load_verify_locations(authority)
    tls.verify_mode = ssl.CERT_REQUIRED
    served = index(uv, demo, tls=tls)
    value = authority if trust == "cert" else served.host
    ran = checkout.start(pip_conf=f"index-url = {served.url}\n{trust} = {value}\nclient-cert = {client}")
    assert ran.returncode == 0 and checkout.installer() == "uv", ran.stderr


@pytest.mark.slow
def test_what_the_app_imports_is_compiled_before_it_first_opens(checkout, index, uv, demo):
    (checkout.folder / "app.py").write_text("import demo")
    settings = {"PIP_INDEX_URL": index(uv, demo).url, "PYTHONDONTWRITEBYTECODE": 1}
    checkout.start(**settings)
    assert list(checkout.venv.rglob("demo.*.pyc")) == []
    starts = [checkout.start("app", "--help", **settings) for _ in range(2)]
    assert ["Preparing the app" in start.stderr for start in starts] == [True, False]
    assert len(list(checkout.venv.rglob("demo.*.pyc"))) == 1


@pytest.mark.slow
def test_a_library_that_a_command_imports_is_compiled_without_a_warning(checkout, index, uv, tmp_path):
    (checkout.folder / "causalfusion" / "__main__.py").write_text("import demo")
    careless = wheel(tmp_path / "wheels", "demo", code="print(len('a') is 1)")
    ran = checkout.start(PIP_INDEX_URL=index(uv, careless).url, PYTHONDONTWRITEBYTECODE=1)
    assert ran.stdout == "True\n" and "SyntaxWarning" not in ran.stderr
    assert len(list(checkout.venv.rglob("demo.*.pyc"))) == 1


def test_the_timeout_is_carried_over_and_the_systems_certificates_are_used():
    carried = run._uv_environment({"timeout": 90.0})
    assert (carried["UV_HTTP_TIMEOUT"], carried["UV_SYSTEM_CERTS"]) == ("90", "true")
    assert "UV_DEFAULT_INDEX" not in carried


def test_an_index_in_a_missing_folder_does_not_give_way_to_the_public_one(tmp_path):
    assert run._uv_environment({"index_url": str(tmp_path / "gone")})["UV_DEFAULT_INDEX"].endswith("/gone")


def test_a_setting_of_uvs_own_wins_under_either_of_its_names(monkeypatch):
    monkeypatch.setenv("UV_INDEX_STRATEGY", "first-index")
    monkeypatch.setenv("UV_NATIVE_TLS", "false")
    carried = run._uv_environment({})
    assert carried["UV_INDEX_STRATEGY"] == "first-index" and "UV_SYSTEM_CERTS" not in carried
