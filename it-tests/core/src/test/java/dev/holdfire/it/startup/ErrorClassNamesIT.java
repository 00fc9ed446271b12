package dev.holdfire.it.startup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Mutating;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.harness.OnEachJdk;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;

/** The class names in {@code not-applied-on}. */
class ErrorClassNamesIT {
  private static final String SHOP = "dev.holdfire.it.startup.ErrorClassNamesIT.Shop";

  @OnEachJdk
  void onlyANameThatNoErrorCanHaveGetsALine(Jdk jdk, @TempDir Path plugin) throws Exception {
    String source =
        """
        package plugin;
        class Entry {}
        class Declined extends Exception {}
        class Receipt {}
        """;
    Path file = Files.writeString(plugin.resolve("Entry.java"), source);
    ToolProvider.getSystemJavaCompiler().run(null, null, null, "-d", "" + plugin, "" + file);
    List<String> good = List.of("java.net.ConnectException", SHOP + "$Touchy", "plugin.Declined");
    List<String> bad = List.of("java.net.ConectException", "plugin.Receipt", "plugin.Declind");

    Jvm.Result result =
        Jvm.on(jdk)
            .withAgent("tool.refund.not-applied-on=" + SHOP + ".NotFound," + SHOP + ".NotFund")
            .env("HOLDFIRE_NOT_APPLIED_ON", String.join(",", good) + "," + String.join(",", bad))
            .run(Shop.class, plugin.toString())
            .succeeded();

    assertThat(result.out()).isEqualTo("runs=2");
    assertThat(result.err().lines().filter(line -> line.contains("not-applied-on"))).hasSize(4);
    String beforeTheApplication = result.err().substring(0, result.err().indexOf(" started: "));
    assertThat(beforeTheApplication)
        .contains("java.net.ConectException in holdfire.not-applied-on is no class of the JDK")
        .containsPattern("NotFund in holdfire.tool.refund.not-applied-on .* is no class within");
    assertThat(result.err())
        .contains("plugin.Receipt in holdfire.not-applied-on is no Throwable")
        .contains("plugin.Declind in holdfire.not-applied-on is no class in this run");
  }

  static final class Shop {
    private static int runs;

    private Shop() {}

    public static void main(String[] arguments) throws Exception {
      URL[] plugin = {Path.of(arguments[0]).toUri().toURL()};
      new URLClassLoader(plugin).loadClass("plugin.Entry");
      try {
        refund("A1");
      } catch (NotFound notApplied) {
        refund("A1");
      }
      System.out.print("runs=" + runs);
    }

    @Mutating
    static void refund(String order) {
      if (++runs == 1) {
        throw new NotFound();
      }
    }

    static final class NotFound extends RuntimeException {}

    static final class Touchy extends RuntimeException {
      static {
        System.out.print("initialised ");
      }
    }
  }
}
