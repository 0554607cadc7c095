<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>basalt</groupId>
    <artifactId>basalt</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>basalt-jdbc</artifactId>
  <description>The JDBC driver, for a server or for a folder in this process.</description>

  <dependencies>
    <dependency>
      <groupId>basalt</groupId>
      <artifactId>basalt-sql</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Avatica's connections load these two. The sql module opens none, and leaves them out. -->
    <dependency>
      <groupId>com.google.protobuf</groupId>
      <artifactId>protobuf-java</artifactId>
      <version>3.25.8</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.httpcomponents.core5</groupId>
      <artifactId>httpcore5</artifactId>
      <version>5.3.5</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>basalt</groupId>
      <artifactId>basalt-client</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>basalt</groupId>
      <artifactId>basalt-server</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
        <filtering>true</filtering>
      </resource>
    </resources>
  </build>
</project>
