<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent, whose versions of test and build libraries would be forced on users. BomTest keeps the two in step. -->
  <groupId>dev.millrace</groupId>
  <artifactId>millrace-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <description>The versions of Millrace's modules, and of the libraries that must match them.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.millrace</groupId>
        <artifactId>millrace-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.millrace</groupId>
        <artifactId>millrace-protocol</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.millrace</groupId>
        <artifactId>millrace-formats</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.millrace</groupId>
        <artifactId>millrace-kafka-source</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.millrace</groupId>
        <artifactId>millrace-kafka-sink</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.millrace</groupId>
        <artifactId>millrace-state</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.millrace</groupId>
        <artifactId>millrace-rocksdb</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.millrace</groupId>
        <artifactId>millrace-s3</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.millrace</groupId>
        <artifactId>millrace-operators</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.millrace</groupId>
        <artifactId>millrace-options</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.millrace</groupId>
        <artifactId>millrace-runtime</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.millrace</groupId>
        <artifactId>millrace-templates</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.millrace</groupId>
        <artifactId>millrace-testbench</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.millrace</groupId>
        <artifactId>millrace-flink-runner</artifactId>
        <version>${project.version}</version>
      </dependency>
      <!-- The test bench's broker brings these too, and must not choose the versions in a production jar. -->
      <dependency>
        <groupId>com.fasterxml.jackson</groupId>
        <artifactId>jackson-bom</artifactId>
        <version>2.23.0</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.apache.kafka</groupId>
        <artifactId>kafka-clients</artifactId>
        <version>4.2.2</version>
      </dependency>
      <dependency>
        <groupId>org.slf4j</groupId>
        <artifactId>slf4j-api</artifactId>
        <version>2.0.20</version>
      </dependency>
      <dependency>
        <groupId>org.rocksdb</groupId>
        <artifactId>rocksdbjni</artifactId>
        <version>11.8.1</version>
      </dependency>
      <!-- For KafkaExtension.container. -->
      <dependency>
        <groupId>org.testcontainers</groupId>
        <artifactId>testcontainers-kafka</artifactId>
        <version>2.0.5</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <!-- There is nothing to format here, but "mvn spotless:apply" visits every module. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
