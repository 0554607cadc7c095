<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>basalt</groupId>
    <artifactId>basalt</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>basalt-server</artifactId>
  <description>One node: hosts regions, serves RPC, runs the master and stores its catalog.</description>

  <dependencies>
    <dependency>
      <groupId>basalt</groupId>
      <artifactId>basalt-storage</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>basalt</groupId>
      <artifactId>basalt-client</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>basalt</groupId>
      <artifactId>basalt-master</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.zookeeper</groupId>
      <artifactId>zookeeper</artifactId>
      <version>3.9.6</version>
      <exclusions>
        <!-- Its logging back end, and native TLS, which the embedded server does not use. -->
        <exclusion>
          <groupId>ch.qos.logback</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.netty</groupId>
          <artifactId>netty-tcnative-boringssl-static</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <!-- ZooKeeper's server needs it, and leaves it to its user to provide. -->
      <groupId>io.dropwizard.metrics</groupId>
      <artifactId>metrics-core</artifactId>
      <version>4.2.40</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <!-- The JDK has no API that signs a certificate. -->
      <groupId>org.wildfly.security</groupId>
      <artifactId>wildfly-elytron-x500-cert</artifactId>
      <version>2.7.0.Final</version>
    </dependency>
    <dependency>
      <groupId>basalt</groupId>
      <artifactId>basalt-storage</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.github.ben-manes.caffeine</groupId>
      <artifactId>caffeine</artifactId>
      <version>${caffeine.version}</version>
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
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <!-- SQL's tests attach the same coprocessors. -->
            <goals>
              <goal>test-jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
