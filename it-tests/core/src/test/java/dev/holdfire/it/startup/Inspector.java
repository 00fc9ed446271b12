package dev.holdfire.it.startup;

import java.util.List;
import java.util.logging.LogManager;
import java.util.stream.Stream;

/** Runs {@link App}, and then prints every trace of the agent that an application could trip on. */
final class Inspector {
  private static final List<String> CLASSES =
      List.of(
          "net.bytebuddy.ByteBuddy",
          "net.bytebuddy.agent.Installer",
          "io.opentelemetry.api.OpenTelemetry",
          "io.opentelemetry.context.Context",
          "io.opentelemetry.sdk.OpenTelemetrySdk",
          "okhttp3.OkHttpClient",
          "okio.Buffer",
          "kotlin.Unit");

  private static final List<String> RESOURCES =
      List.of(
          "net/bytebuddy/",
          "io/opentelemetry/",
          "okhttp3/",
          "kotlin/",
          "kotlin/kotlin.kotlin_builtins",
          "io/opentelemetry/sdk/common/version.properties",
          "META-INF/kotlin-stdlib.kotlin_module",
          "META-INF/services/",
          "META-INF/services/io.opentelemetry.sdk.autoconfigure.spi.traces.ConfigurableSpanExporterProvider");

  private Inspector() {}

  public static void main(String[] arguments) {
    App.main(arguments);
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    report(
        "another context loader",
        Stream.of(loader).filter(found -> found != ClassLoader.getSystemClassLoader()));
    report(
        "class",
        CLASSES.stream().filter(name -> Class.forName(loader.getUnnamedModule(), name) != null));
    Stream<String> classFiles = CLASSES.stream().map(name -> name.replace('.', '/') + ".class");
    report(
        "resource",
        Stream.concat(classFiles, RESOURCES.stream())
            .filter(name -> loader.getResource(name) != null));
    report(
        "system property",
        System.getProperties().stringPropertyNames().stream()
            .filter(name -> name.matches("(net\\.bytebuddy|otel|io\\.opentelemetry)\\..*")));
    Module base = Object.class.getModule();
    Module own = Inspector.class.getModule();
    report("open package", base.getPackages().stream().filter(name -> base.isOpen(name, own)));
    report(
        "exported package",
        base.getPackages().stream()
            .filter(name -> base.isExported(name, own) && !base.isExported(name)));
    report(
        "thread that holds up exit",
        Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> !thread.isDaemon() && thread != Thread.currentThread()));
  }

  private static void report(String kind, Stream<?> traces) {
    traces.forEach(trace -> System.out.print("\n" + kind + ": " + trace));
  }

  /** Application servers install a manager of their own, which fails if logging has started. */
  public static final class TelltaleLogManager extends LogManager {
    public TelltaleLogManager() {
      new Throwable("java.util.logging was initialised").printStackTrace(System.out);
    }
  }
}
