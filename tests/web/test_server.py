import socket
import subprocess
import sys

import httpx


def test_serve_prints_a_loopback_link_that_works(tmp_path):
    command = [sys.executable, "-m", "kbcurate", "serve", "--port=0", "--no-browser", "--by=Ann"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        try:
            link = process.stdout.readline().strip()
            assert link.startswith("http://127.0.0.1:")
            response = httpx.get(link, follow_redirects=True, trust_env=False, timeout=60)
        finally:
            process.terminate()
    assert "Signing as Ann" in response.text


def test_a_taken_port_is_explained(cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("serve", "--no-browser", "--port", taken.getsockname()[1], exit_code=1)
    assert "Choose another with --port" in result.stderr
    assert not (tmp_path / "default.db").exists()
