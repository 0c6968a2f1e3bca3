"""Usage: s3_server.py PORT OUTAGE_FILE. Run moto's S3 server, with 503 while the file exists."""

import sys
from pathlib import Path
from typing import Any

from moto.moto_server.werkzeug_app import create_backend_app
from werkzeug.serving import run_simple

port, outage_file, s3 = int(sys.argv[1]), Path(sys.argv[2]), create_backend_app("s3")


def handle_request(environ: Any, start_response: Any) -> Any:
    if not outage_file.exists():
        return s3(environ, start_response)
    start_response("503 Service Unavailable", [("Content-Length", "0")])
    return []


run_simple("127.0.0.1", port, handle_request, threaded=True)
