import csv
import shutil
import subprocess

from tests.support import require


def shown_by_libreoffice(path, *flags):
    """The texts that Calc shows in the first sheet of a file."""
    require(shutil.which("soffice"), "LibreOffice is not installed")
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    as_shown = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true"
    subprocess.run(["soffice", profile, *flags, "--convert-to", as_shown, path], cwd=path.parent, check=True)
    return list(csv.reader(path.with_suffix(".csv").read_text("utf-8").splitlines()))
