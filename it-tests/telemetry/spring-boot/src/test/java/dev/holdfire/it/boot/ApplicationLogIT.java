package dev.holdfire.it.boot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Holdfire;
import dev.holdfire.Mutating;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.harness.ScriptedServer;
import dev.holdfire.it.harness.Waits;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.springframework.boot.loader.tools.Library;
import org.springframework.boot.loader.tools.LibraryScope;
import org.springframework.boot.loader.tools.Repackager;

class ApplicationLogIT {
  private static final String TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";

  @TempDir Path folder;

  @Test
  @Tag("slow")
  void aSpringBootJarHasEveryLineInItsOwnLogWithTheTraceAndScope() throws Exception {
    try (ScriptedServer bank = new ScriptedServer();
        RunningCheckout checkout =
            new RunningCheckout(
                Jvm.on(Jdk.current()).withAgent("log=application,tool.absent.mode=off"),
                List.of("-jar", bootJar().toString()),
                bank,
                folder,
                "--logging.pattern.file=%p %c [%X{traceId} %X{holdfire.scope} %X{order}] %m%n")) {
      bank.always(request -> Reply.status(500));

      assertThat(checkout.checkOut("acme", "17", TRACE)).isEqualTo("failed");
      Waits.until(() -> checkout.read("log").contains("charge attempt 1 failed"));
      checkout.stop();

      assertThat(checkout.read("log").lines().filter(line -> line.contains(" dev.holdfire [")))
          .satisfiesExactly(
              first -> assertThat(first).startsWith("INFO dev.holdfire [  ] Holdfire "),
              second ->
                  assertThat(second)
                      .startsWith("WARN dev.holdfire [" + TRACE + " acme 17] charge attempt 1")
                      .endsWith(" trace_id=" + TRACE + " scope=acme"));
      assertThat(checkout.read("log")).doesNotContain("io.opentelemetry.usage");
      assertThat(checkout.read("err").lines().filter(line -> line.contains(" holdfire ")))
          .as("what is said at exit, when the application's log has stopped")
          .singleElement()
          .asString()
          .contains("holdfire.tool.absent.mode", "matched nothing");
    }
  }

  @Test
  void linesWaitForAnSlf4jThatStartsLate() throws Exception {
    Jvm.Result result = run("late");

    assertThat(result.out().lines().filter(line -> line.contains(" dev.holdfire -")))
        .satisfiesExactly(
            first -> assertThat(first).contains("started: mode=enforce"),
            second -> assertThat(second).contains("attempt 1 failed").endsWith("scope=a\\u000ab"),
            third -> assertThat(third).contains("refused", " trace_id=" + TRACE));
    assertThat(result.err()).doesNotContain(" holdfire ");
  }

  @Test
  void withNoSlf4jTheyGoToStandardError() throws Exception {
    Jvm.Result result = run("never");

    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains("started: mode=enforce", "attempt 1 failed", "refused");
  }

  private static Jvm.Result run(String when) throws Exception {
    return Jvm.on(Jdk.current()).withAgent("log=application").run(Plain.class, when).succeeded();
  }

  private Path bootJar() throws IOException {
    Path plain = folder.resolve("plain.jar");
    String name = Checkout.class.getName().replace('.', '/') + ".class";
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(plain));
        InputStream in = Checkout.class.getResourceAsStream("/" + name)) {
      jar.putNextEntry(new JarEntry(name));
      in.transferTo(jar);
    }
    Repackager repackager = new Repackager(plain.toFile());
    repackager.setMainClass(Checkout.class.getName());
    Path boot = folder.resolve("boot.jar");
    repackager.repackage(
        boot.toFile(),
        libraries -> {
          // On other versions the class path has the annotations as a folder, which cannot be
          // packed.
          File annotations = Jvm.ANNOTATIONS.toFile();
          libraries.library(new Library(annotations, LibraryScope.COMPILE));
          for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (entry.endsWith(".jar")
                && !entry.matches(".*(loader-tools|holdfire-(agent|annotations)).*")) {
              libraries.library(new Library(new File(entry), LibraryScope.COMPILE));
            }
          }
        });
    return boot;
  }

  /** It has Spring Boot on its class path, and never starts it. */
  static final class Plain {
    public static void main(String[] arguments) {
      pay();
      if (arguments[0].equals("late")) {
        LoggerFactory.getLogger(Plain.class);
        MDC.put("traceId", TRACE);
      }
      pay();
    }

    private static void pay() {
      try (Holdfire.Scope unused = Holdfire.scope("a\nb")) {
        charge();
      } catch (RuntimeException lostOrHeld) {
        // The log is what is tested.
      }
    }

    @Mutating
    private static void charge() {
      throw new IllegalStateException();
    }
  }
}
