# A node's software as an image. From the root of the checkout:
#   docker build -f deploy/Dockerfile -t sparring .
# With --build-arg ROLE=worker it leaves out torch: that image can play and evaluate, but not learn.
FROM debian:12-slim
ARG ROLE=head

COPY . /root/sparring/source
RUN bash /root/sparring/source/deploy/install.sh "$ROLE" && rm -rf /var/lib/apt/lists/*

ENV PATH=/root/sparring/venv/bin:$PATH RAY_AUTH_MODE=token RAY_USAGE_STATS_ENABLED=0
WORKDIR /data
CMD ["sparring", "--help"]
