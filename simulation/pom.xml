<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>basalt</groupId>
    <artifactId>basalt</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>basalt-simulation</artifactId>
  <description>Tests only: a cluster and its clients in one process, replayed from a seed.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <agent.jar>${project.build.finalName}-agent.jar</agent.jar>
  </properties>

  <dependencies>
    <dependency>
      <groupId>basalt</groupId>
      <artifactId>basalt-server</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>basalt</groupId>
      <artifactId>basalt-server</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>basalt</groupId>
      <artifactId>basalt-storage</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm</artifactId>
      <version>9.9.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>default-jar</id>
            <phase>none</phase>
          </execution>
          <execution>
            <!-- The JDK's own classes call Hooks, so that must be on the boot class path. -->
            <id>agent</id>
            <phase>process-test-classes</phase>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <classifier>agent</classifier>
              <includes>
                <include>**/agent/Hooks*.class</include>
              </includes>
              <archive>
                <manifestEntries>
                  <Premain-Class>basalt.simulation.agent.Agent</Premain-Class>
                  <Boot-Class-Path>${agent.jar}</Boot-Class-Path>
                  <Can-Retransform-Classes>true</Can-Retransform-Classes>
                </manifestEntries>
              </archive>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- hashCode=2 gives all objects one identity hash, which fixes the order of hash tables.
               With two processors, CompletableFuture uses no pool that nodes would share. -->
          <argLine>
            -javaagent:"${project.build.directory}/${agent.jar}"
            -XX:+UnlockExperimentalVMOptions -XX:hashCode=2 -XX:ActiveProcessorCount=2
            -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xms512m -Xmx1g
            -Dslf4j.provider=basalt.simulation.TraceLogging -Dslf4j.internal.verbosity=WARN
          </argLine>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- The agent knows where Java 17's library starts threads and waits. -->
      <id>later-java</id>
      <activation>
        <jdk>[18,)</jdk>
      </activation>
      <properties>
        <skipTests>true</skipTests>
      </properties>
    </profile>
  </profiles>
</project>
