<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>basalt</groupId>
    <artifactId>basalt</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>basalt-api</artifactId>
  <description>What a user sees: cells, mutations, reads, filters and schema. No I/O.</description>

  <dependencies>
    <dependency>
      <groupId>basalt</groupId>
      <artifactId>basalt-runtime</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-text</artifactId>
      <version>1.15.0</version>
    </dependency>
    <dependency>
      <groupId>com.google.errorprone</groupId>
      <artifactId>error_prone_annotations</artifactId>
      <version>2.42.0</version>
    </dependency>
  </dependencies>
</project>
