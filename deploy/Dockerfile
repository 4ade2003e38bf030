ARG PYTHON_IMAGE=python:3.12.12-slim-bookworm
FROM ${PYTHON_IMAGE}

ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore \
    PYTHONUNBUFFERED=1 OPENBLAS_NUM_THREADS=1

# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --user-group --no-create-home poque \
    && install -d -o poque -g poque -m 700 /archive /backups /credentials \
    && install -d -o poque -g poque -m 755 /handed/redis \
    && for role in gateway tournament table dealer evaluator archive bots operator; do \
         install -d -o poque -g poque -m 700 "/handed/$role"; \
       done \
    && install -d -o poque -g poque -m 700 /handed/caddy

WORKDIR /source
COPY pyproject.toml constraints.txt deploy/requirements.py ./
RUN python requirements.py pyproject.toml > requirements.txt \
    && pip install --constraint constraints.txt --requirement requirements.txt

COPY deploy/credentials.sh deploy/ready.sh services/poque/operations/launcher/redis-log.sh /opt/poque/
COPY LICENSE README.md ./
COPY deploy/watchdog.sh /opt/poque/
COPY docs docs
COPY protos/poque/v1 protos/poque/v1
COPY services services
RUN pip install --no-build-isolation --no-deps .

WORKDIR /
USER 10001:10001
ENTRYPOINT ["poque"]
