package dev.holdfire.it.retry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.failsafe.Failsafe;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import io.github.resilience4j.retry.Retry;
import io.micronaut.retry.RetryState;
import io.smallrye.faulttolerance.core.FaultToleranceContext;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.retry.support.RetryTemplate;

/** Which versions the other tests ran against, and what happens on one that cannot be hooked. */
class LibraryVersionsIT {
  @Test
  void forksLoadTheVersionsThatTheBuildAskedForAndAllAreProtected() throws Exception {
    Jvm.Result result = Jvm.on(Jdk.current()).withAgent().run(PrintJars.class).succeeded();

    assertThat(result.out().lines())
        .containsExactlyInAnyOrder(System.getProperty("it.jars").strip().split("\\s+"));
    assertThat(result.err()).doesNotContain("not protected");
  }

  @Test
  void aLibraryWithoutTheHookedMethodsIsReportedOnceAndRunsOn(@TempDir Path folder)
      throws Exception {
    String twice = "public static void twice(Runnable work) { work.run(); work.run(); }";
    compile(
        folder,
        Map.of(
            "RetryTemplate",
            "package org.springframework.retry.support; public class RetryTemplate {" + twice + "}",
            "Retry",
            "package io.github.resilience4j.retry; public interface Retry {" + twice + "}",
            "RetryImpl",
            """
            package io.github.resilience4j.retry.internal;
            public class RetryImpl implements io.github.resilience4j.retry.Retry {
              public final Object[] contexts = {new ContextImpl(), new AsyncContextImpl()};
              public class ContextImpl {}
              public class AsyncContextImpl {}
            }
            """,
            "App",
            """
            public class App {
              public static void main(String[] arguments) {
                Runnable work = () -> System.out.print("ran ");
                org.springframework.retry.support.RetryTemplate.twice(work);
                new io.github.resilience4j.retry.internal.RetryImpl();
                io.github.resilience4j.retry.Retry.twice(work);
              }
            }
            """));

    Jvm.Result result =
        Jvm.on(Jdk.current()).withAgent().launch("-cp", folder.toString(), "App").succeeded();

    assertThat(result.out()).isEqualTo("ran ran ran ran ");
    assertThat(result.err().lines().filter(line -> line.contains("not protected")))
        .satisfiesExactly(
            line -> assertThat(line).containsIgnoringCase("spring"),
            line -> assertThat(line).containsIgnoringCase("resilience4j"));
    assertThat(result.err()).doesNotContain("\tat ");
  }

  @Test
  void eachOtherLibraryIsReportedOnceTooAndTheLedgerStillGuards(@TempDir Path folder)
      throws Exception {
    Map<String, String> sources = new LinkedHashMap<>();
    StringBuilder calls = new StringBuilder();
    for (String type :
        List.of(
            "org.springframework.core.retry.RetryTemplate",
            "dev.failsafe.internal.RetryPolicyExecutor",
            "dev.failsafe.internal.TimeoutExecutor",
            "io.smallrye.faulttolerance.core.retry.Retry",
            "io.smallrye.faulttolerance.core.async.ThreadOffload",
            "io.micronaut.retry.intercept.DefaultRetryInterceptor",
            "io.micronaut.retry.intercept.SimpleRetry")) {
      int dot = type.lastIndexOf('.');
      sources.put(
          type.substring(dot + 1),
          """
          package %s;
          public class %s {
            public static void twice(Runnable work) {
              for (int i = 0; i < 2; i++) try { work.run(); } catch (RuntimeException e) {}
            }
          }
          """
              .formatted(type.substring(0, dot), type.substring(dot + 1)));
      calls.append("%s.twice(() -> write(\"%<s\"));".formatted(type));
    }
    sources.put(
        "App",
        """
        public class App {
          public static void main(String[] arguments) { %s }
          static void write(String item) { System.out.println(item); throw new RuntimeException(); }
        }
        """
            .formatted(calls));
    compile(folder, sources);

    Jvm.Result result =
        Jvm.on(Jdk.current())
            .withAgent("mutating=App#write")
            .launch("-cp", folder.toString(), "App")
            .succeeded();

    assertThat(result.out().lines()).hasSize(7).doesNotHaveDuplicates();
    assertThat(result.err().lines().filter(line -> line.contains("not protected")))
        .satisfiesExactly(
            line -> assertThat(line).contains("Spring Framework"),
            line -> assertThat(line).contains("Failsafe"),
            line -> assertThat(line).contains("SmallRye"),
            line -> assertThat(line).contains("Micronaut"));
  }

  private static void compile(Path folder, Map<String, String> sources) throws IOException {
    List<String> arguments =
        new ArrayList<>(List.of("-proc:none", "-cp", folder.toString(), "-d", folder.toString()));
    for (var source : sources.entrySet()) {
      arguments.add(
          Files.writeString(folder.resolve(source.getKey() + ".java"), source.getValue())
              .toString());
    }
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, arguments.toArray(String[]::new)))
        .isZero();
  }

  static final class PrintJars {
    private PrintJars() {}

    public static void main(String[] arguments) throws URISyntaxException {
      for (Library library : Library.values()) {
        library.retry(1, () -> "loads every hooked class");
      }
      for (Class<?> type :
          List.of(
              RetryTemplate.class,
              Retry.class,
              org.springframework.core.retry.RetryTemplate.class,
              Failsafe.class,
              FaultToleranceContext.class,
              RetryState.class)) {
        System.out.println(
            Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI())
                .getFileName());
      }
      // The libraries leave threads running.
      System.exit(0);
    }
  }
}
