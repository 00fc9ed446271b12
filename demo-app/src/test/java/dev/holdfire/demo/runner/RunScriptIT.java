package dev.holdfire.demo.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs a copy of the script in an empty project, with stand-ins for java and mvn. */
@DisabledOnOs(OS.WINDOWS)
class RunScriptIT {
  @TempDir Path scratch;
  private Path project;
  private Path bin;

  @BeforeEach
  void layOutAProject() throws IOException {
    project = scratch.resolve("a clone");
    for (String module : List.of("annotations", "agent", "demo-app")) {
      Files.createDirectories(project.resolve(module + "/src/main"));
      Files.createDirectories(project.resolve(module + "/target"));
      Files.createFile(project.resolve(module + "/pom.xml"));
    }
    Files.createFile(project.resolve("pom.xml"));
    Files.copy(Path.of(System.getProperty("demo.script")), project.resolve("demo-app/run"));

    bin = Files.createDirectory(scratch.resolve("bin"));
    for (String tool : List.of("dirname", "find", "touch")) {
      standIn(tool, "exec '" + onPath(tool) + "' \"$@\"");
    }
    standIn("java", "echo \"java $*\"");
    standIn(
        "mvn",
        "echo chatter; : >agent/target/holdfire-agent.jar; : >demo-app/target/holdfire-demo.jar");
  }

  @Test
  void buildsQuietlyAndOnlyWhenASourceIsNewer() throws Exception {
    Command first = run().exitedWith(0);
    assertThat(first.err()).contains("Building").doesNotContain("chatter");
    assertThat(first.out()).startsWith("java ").endsWith("holdfire-demo.jar mode=observe\n");

    assertThat(run().exitedWith(0).err()).isEmpty();

    Path source = Files.createFile(project.resolve("agent/src/main/New.java"));
    Files.setLastModifiedTime(source, FileTime.from(Instant.now().plusSeconds(60)));
    assertThat(run().exitedWith(0).err()).contains("Building");
  }

  @Test
  void doesNotBuildAgainAfterABuildThatChangedNoJar() throws Exception {
    run().exitedWith(0);
    Path jar = project.resolve("demo-app/target/holdfire-demo.jar");
    Files.setLastModifiedTime(jar, FileTime.from(Instant.EPOCH));
    standIn("mvn", "exit 0");

    assertThat(run().exitedWith(0).err()).contains("Building");
    assertThat(run().exitedWith(0).err()).isEmpty();
  }

  @Test
  void showsTheOutputOfAFailedBuild() throws Exception {
    standIn("mvn", "echo 'cannot find symbol'; exit 1");
    assertThat(run().exitedWith(2).err()).contains("cannot find symbol", "the build failed");
  }

  @Test
  void saysThatMavenIsMissing() throws Exception {
    Files.delete(bin.resolve("mvn"));
    assertThat(run().exitedWith(2).err()).contains("mvn was not found");
  }

  @Test
  void saysThatJavaIsMissing() throws Exception {
    Files.delete(bin.resolve("java"));
    assertThat(run().exitedWith(2).err()).contains("java was not found");
  }

  @Test
  void saysThatJavaIsTooOld() throws Exception {
    standIn("java", "echo 'openjdk version \"1.8.0_402\"' >&2");
    assertThat(run().exitedWith(2).err()).contains("is Java 8", "JDK 17 or later");
  }

  private Command run() throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder(
            onPath("bash").toString(), project.resolve("demo-app/run").toString(), "mode=observe");
    builder.environment().clear();
    builder.environment().put("PATH", bin.toString());
    return Command.run(builder.directory(scratch.toFile()), scratch);
  }

  private void standIn(String name, String body) throws IOException {
    Path script = Files.writeString(bin.resolve(name), "#!/bin/sh\n" + body + "\n");
    assertThat(script.toFile().setExecutable(true)).isTrue();
  }

  private static Path onPath(String tool) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> Path.of(folder, tool))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow();
  }
}
