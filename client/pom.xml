<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>basalt</groupId>
    <artifactId>basalt</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>basalt-client</artifactId>
  <description>Database over the network: location cache, batching and retries.</description>

  <dependencies>
    <dependency>
      <groupId>basalt</groupId>
      <artifactId>basalt-wire</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
