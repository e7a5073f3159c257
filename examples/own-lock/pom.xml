<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <!-- The parent only brings JUnit and Locktrial's style checks. Your project can have its own. -->
  <parent>
    <groupId>dev.locktrial</groupId>
    <artifactId>locktrial</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../..</relativePath>
  </parent>

  <groupId>com.acme</groupId>
  <artifactId>own-lock</artifactId>
  <description>A lock and a store of your own on trial, and a backend of your own under the contract suite.</description>

  <properties>
    <module.name>com.acme</module.name>
    <maven.javadoc.skip>true</maven.javadoc.skip>
  </properties>

  <dependencies>
    <!-- For MyLock, LeaseServerPlugin and the tests. The locktrial command has it at run time, with Jedis and lock-testkit. -->
    <dependency>
      <groupId>dev.locktrial</groupId>
      <artifactId>compare-tests</artifactId>
      <version>0.1.0-SNAPSHOT</version>
      <scope>provided</scope>
    </dependency>
    <!-- For FolderBackend. -->
    <dependency>
      <groupId>dev.locktrial</groupId>
      <artifactId>lock-api</artifactId>
      <version>0.1.0-SNAPSHOT</version>
    </dependency>
    <dependency>
      <groupId>dev.locktrial</groupId>
      <artifactId>lock-testkit</artifactId>
      <version>0.1.0-SNAPSHOT</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>own-lock</finalName>
  </build>
</project>
