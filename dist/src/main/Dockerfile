# Build it in the unpacked package: docker build -t basalt .
FROM eclipse-temurin:17-jre

RUN useradd --system --uid 999 basalt && install -d -o basalt -m 700 /var/lib/basalt
COPY bin /opt/basalt/bin
COPY lib /opt/basalt/lib
ENV PATH=/opt/basalt/bin:$PATH JAVA_OPTS=-XX:MaxRAMPercentage=60

USER 999
WORKDIR /var/lib/basalt
VOLUME /var/lib/basalt
EXPOSE 2181 9090 16010 16020

# It starts only with authentication, or with --set network.trusted=true.
ENTRYPOINT ["/opt/basalt/bin/basalt", "server", "--listen", "0.0.0.0"]
