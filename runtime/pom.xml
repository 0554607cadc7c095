<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>basalt</groupId>
    <artifactId>basalt</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>basalt-runtime</artifactId>
  <description>What all parts of a node share: time, randomness, threads and memory.</description>

  <dependencies>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
  </dependencies>
</project>
