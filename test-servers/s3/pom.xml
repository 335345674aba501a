<?xml version="1.0" encoding="UTF-8"?>
<!-- The jars of S3Proxy, the S3 server that tests start. install-s3 resolves them; this is no module of the build. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.skep</groupId>
  <artifactId>skep-test-s3</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <!-- S3Proxy's Jackson needs a later release of the annotations than Maven would choose. -->
    <dependency><groupId>com.fasterxml.jackson.core</groupId><artifactId>jackson-annotations</artifactId><version>2.22</version></dependency>
    <dependency>
      <groupId>org.gaul</groupId><artifactId>s3proxy</artifactId><version>4.1.0</version>
      <!-- The objects are kept in a folder, so the other back ends are left out. -->
      <exclusions>
        <exclusion><groupId>com.azure</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>com.google.cloud</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>com.github.openstack4j.core</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>com.github.openstack4j.core.connectors</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.apache.sshd</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>ch.qos.logback</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
