<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <!-- A project of its own, which takes Basalt's jars from where mvn install put them. -->
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>basalt-client-example</artifactId>
  <version>1</version>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <basalt.version>0.1.0-SNAPSHOT</basalt.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>basalt</groupId>
      <artifactId>basalt-client</artifactId>
      <version>${basalt.version}</version>
    </dependency>
    <dependency>
      <groupId>basalt</groupId>
      <artifactId>basalt-jdbc</artifactId>
      <version>${basalt.version}</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
      </plugin>
    </plugins>
  </build>
</project>
