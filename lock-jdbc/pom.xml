<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.locktrial</groupId>
    <artifactId>locktrial</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lock-jdbc</artifactId>
  <description>The postgres and postgres-advisory backends, and the fence guard for SQL.</description>

  <properties>
    <module.name>dev.locktrial.jdbc</module.name>
    <!-- It is tested beside the other two backends, and more JVMs would starve them on two cores. -->
    <serverForks>1</serverForks>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.locktrial</groupId>
      <artifactId>lock-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>com.zaxxer</groupId>
      <artifactId>HikariCP</artifactId>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
    </dependency>
    <dependency>
      <!-- The compiler warns about the driver's annotations unless it can see them. -->
      <groupId>org.checkerframework</groupId>
      <artifactId>checker-qual</artifactId>
      <version>4.5.0</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.locktrial</groupId>
      <artifactId>lock-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
