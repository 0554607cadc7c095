<?xml version="1.0" encoding="UTF-8"?>
<!-- Zstandard's jar without the native code of rare platforms, which is half of it. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>zstd</id>
  <formats>
    <format>jar</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>

  <dependencySets>
    <dependencySet>
      <useProjectArtifact>false</useProjectArtifact>
      <includes>
        <include>com.github.luben:zstd-jni</include>
      </includes>
      <unpack>true</unpack>
      <unpackOptions>
        <includes>
          <include>com/**</include>
          <include>darwin/**</include>
          <include>linux/aarch64/**</include>
          <include>linux/amd64/**</include>
          <include>win/amd64/**</include>
        </includes>
      </unpackOptions>
    </dependencySet>
  </dependencySets>
</assembly>
