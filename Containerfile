# The grader on Linux, for machines that cannot confine students' code. See docs/confinement.md.
FROM python:3.13-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends libseccomp2 \
    && rm -rf /var/lib/apt/lists/*

# Add here any other package that students may import.
RUN pip install --no-cache-dir scipy pandas

COPY . /tmp/source
RUN pip install --no-cache-dir /tmp/source && rm -rf /tmp/source

# It stays root, so that workers can be confined by chroot where the kernel has no Landlock.
WORKDIR /course
ENTRYPOINT ["noisepac-grade"]
