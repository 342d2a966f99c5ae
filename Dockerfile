# Any Debian image whose python3 package is 3.11 or later.
ARG BASE_IMAGE=debian:bookworm-slim

FROM ${BASE_IMAGE} AS build
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates python3-venv \
 && python3 -m venv /opt/build \
 && python3 -m venv --without-pip /opt/ripwire
WORKDIR /source
COPY requirements/build.txt requirements/runtime.txt ./
RUN /opt/build/bin/pip install --no-deps --require-hashes --only-binary :all: --requirement build.txt \
 && /opt/build/bin/pip --python /opt/ripwire/bin/python install --no-compile \
      --no-deps --require-hashes --only-binary :all: --requirement runtime.txt
COPY . .
RUN /opt/build/bin/hatchling build --target wheel \
 && /opt/build/bin/pip --python /opt/ripwire/bin/python install --no-compile --no-deps dist/*.whl \
 && /opt/build/bin/pip --python /opt/ripwire/bin/python check \
 && python3 -m compileall -q -j 0 --invalidation-mode unchecked-hash /opt/ripwire/lib

FROM ${BASE_IMAGE}
# Debian's git brings Perl and servers along. No command that the action runs needs them.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates git python3 \
 && dpkg --purge --force-depends git-man liberror-perl perl \
      $(dpkg-query --show --showformat '${Package} ' 'libperl5*' 'perl-modules-5*') \
 && cd /usr/lib/git-core \
 && rm -f git-daemon git-http-backend git-http-fetch git-http-push git-imap-send git-sh-i18n--envsubst \
      git-shell scalar /usr/bin/git-shell /usr/bin/scalar \
 && rm -rf /var/lib/apt/lists/* /var/cache/apt/* /var/log/apt
COPY --from=build /opt/ripwire /opt/ripwire
# -I: neither the workspace nor a workflow's PYTHONPATH can supply a module.
ENTRYPOINT ["/opt/ripwire/bin/python", "-I", "/opt/ripwire/bin/ripwire-action"]
CMD ["action"]
RUN ["/opt/ripwire/bin/python", "-I", "/opt/ripwire/bin/ripwire-action", "--version"]
