<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.skep</groupId>
    <artifactId>skep</artifactId>
    <version>0.2.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>skep-spark</artifactId>
  <description>Extension: the client for Spark Connect</description>

  <dependencies>
    <dependency><groupId>dev.skep</groupId><artifactId>skep-cluster</artifactId><scope>provided</scope></dependency>
    <!-- This one jar holds the protocol and gRPC. Its Scala API would add 50 jars, and need JDK packages opened for Arrow. -->
    <dependency><groupId>org.apache.spark</groupId><artifactId>spark-connect-client-jvm_2.13</artifactId><version>4.2.0</version>
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
    <dependency><groupId>dev.skep</groupId><artifactId>skep-test-kit</artifactId><type>test-jar</type></dependency>
    <dependency><groupId>dev.skep</groupId><artifactId>skep-tasks</artifactId><scope>test</scope></dependency>
    <dependency><groupId>dev.skep</groupId><artifactId>skep-embedded</artifactId><scope>test</scope></dependency>
    <dependency><groupId>dev.skep</groupId><artifactId>skep-hive-functions</artifactId><type>pom</type></dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The tests load the client from skep.home, as Skep does, so it stays off their class path. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <classesDirectory>${project.build.testOutputDirectory}</classesDirectory>
          <classpathDependencyExcludes>org.apache.spark:spark-connect-client-jvm_2.13</classpathDependencyExcludes>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
