<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>basalt</groupId>
    <artifactId>basalt</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>basalt-cli</artifactId>
  <description>The basalt command: options, settings and wiring.</description>

  <dependencies>
    <dependency>
      <groupId>basalt</groupId>
      <artifactId>basalt-server</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
    </dependency>
  </dependencies>
</project>
