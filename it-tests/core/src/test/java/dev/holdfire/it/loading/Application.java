package dev.holdfire.it.loading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Jvm;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** An application that is compiled apart from the tests, so that no class path has it yet. */
public record Application(Path jar) {
  /** Compiles the sources under the test resources' {@code loading/<name>} into a jar. */
  public static Application compile(String name, Path folder)
      throws IOException, URISyntaxException {
    Path sources = Path.of(Application.class.getResource("/loading/" + name).toURI());
    String classes = folder.resolve("classes").toString();
    String path = Files.exists(sources.resolve("module-info.java")) ? "-p" : "-cp";
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--release", "17", "-proc:none", "-d", classes, path, Jvm.ANNOTATIONS.toString()));
    try (Stream<Path> files = Files.walk(sources)) {
      files.filter(Files::isRegularFile).forEach(file -> arguments.add(file.toString()));
    }
    assertThat(
            javax.tools.ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, arguments.toArray(String[]::new)))
        .as("the compiler's exit code")
        .isZero();

    Path jar = folder.resolve(name + ".jar");
    assertThat(
            ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "cf", jar.toString(), "-C", classes, "."))
        .as("the jar tool's exit code")
        .isZero();
    return new Application(jar);
  }

  /** The application and the annotations. */
  public String classPath() {
    return jar + File.pathSeparator + Jvm.ANNOTATIONS;
  }
}
