#!/bin/sh
# Installs one service, with only the code and libraries that it needs, as a virtual environment.
#     sh deploy/install.sh SERVICE DESTINATION
set -eu
service=$1
python=$2/bin/python

uv venv --quiet --no-project --python python3 "$2"
install() {
    uv pip install --quiet --python "$python" --compile-bytecode --constraint requirements.txt "$@"
}

if [ "$service" = cli ]; then
    install .
    exit
fi
install --requirement "deploy/requirements/$service.txt"
packages="shared/signalforge_shared services/$service/signalforge_$service"
case $service in
    curator | editor) packages="$packages shared/signalforge_agent" ;;
esac
site=$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
cp -R $packages "$site"
"$python" -m compileall -q "$site"/signalforge_*
