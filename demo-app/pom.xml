<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.holdfire</groupId>
    <artifactId>holdfire-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>holdfire-demo-app</artifactId>
  <name>Holdfire demo</name>
  <description>An ordinary LangChain4j application, run without and with the agent.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <langchain4j.version>1.24.0</langchain4j.version>
    <slf4j.version>2.0.20</slf4j.version>
    <spring.version>6.2.19</spring.version>
  </properties>

  <dependencies>
    <!-- All that an application needs of Holdfire. -->
    <dependency>
      <groupId>dev.holdfire</groupId>
      <artifactId>holdfire-annotations</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.langchain4j</groupId>
      <artifactId>langchain4j</artifactId>
      <version>${langchain4j.version}</version>
    </dependency>
    <dependency>
      <groupId>io.github.resilience4j</groupId>
      <artifactId>resilience4j-retry</artifactId>
      <version>${resilience4j.version}</version>
    </dependency>
    <dependency>
      <groupId>org.springframework.retry</groupId>
      <artifactId>spring-retry</artifactId>
      <version>${spring-retry.version}</version>
    </dependency>
    <!-- Spring Retry needs it, and leaves it to the application. -->
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-core</artifactId>
      <version>${spring.version}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <version>${slf4j.version}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>${slf4j.version}</version>
      <scope>runtime</scope>
    </dependency>

    <!-- For the runner, which decodes the exported spans. -->
    <dependency>
      <groupId>io.opentelemetry.proto</groupId>
      <artifactId>opentelemetry-proto</artifactId>
      <version>${opentelemetry-proto.version}</version>
    </dependency>
    <!-- Orders the build. The jar reaches the application through -javaagent alone. -->
    <dependency>
      <groupId>dev.holdfire</groupId>
      <artifactId>holdfire-agent</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>holdfire-demo</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <mainClass>dev.holdfire.demo.runner.Demo</mainClass>
              <addClasspath>true</addClasspath>
              <classpathPrefix>lib/</classpathPrefix>
            </manifest>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <excludedGroups>${excluded.tags}</excludedGroups>
          <systemPropertyVariables>
            <demo.agent>${project.basedir}/../agent/target/holdfire-agent.jar</demo.agent>
            <demo.jar>${project.build.directory}/${project.build.finalName}.jar</demo.jar>
            <demo.script>${project.basedir}/run</demo.script>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
