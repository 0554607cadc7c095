<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>basalt</groupId>
    <artifactId>basalt</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>basalt-proto</artifactId>
  <description>The server's protobuf messages: its catalog, and the calls between nodes.</description>

  <!-- No test jar may be among these: protoc's plugin resolves every scope, even to compile. -->
  <dependencies>
    <dependency>
      <!-- It chooses the protobuf library. -->
      <groupId>basalt</groupId>
      <artifactId>basalt-wire</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>io.github.ascopes</groupId>
        <artifactId>protobuf-maven-plugin</artifactId>
        <version>3.10.3</version>
        <configuration>
          <!-- No later than the protobuf in hbase-shaded-protobuf. -->
          <protocVersion>4.31.1</protocVersion>
          <!-- Or it searches every jar for files to import. -->
          <ignoreProjectDependencies>true</ignoreProjectDependencies>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>generate</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- The messages use the protobuf that HBase's come with. The plain one would clash with
             the version 2.5 that a program with HBase's client has on its class path. -->
        <groupId>com.google.code.maven-replacer-plugin</groupId>
        <artifactId>replacer</artifactId>
        <version>1.5.3</version>
        <executions>
          <execution>
            <phase>process-sources</phase>
            <goals>
              <goal>replace</goal>
            </goals>
            <configuration>
              <basedir>${project.build.directory}/generated-sources/protobuf</basedir>
              <includes>
                <include>**/*.java</include>
              </includes>
              <token>(?&lt;![.\w])com\.google\.protobuf</token>
              <value>org.apache.hbase.thirdparty.$0</value>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
