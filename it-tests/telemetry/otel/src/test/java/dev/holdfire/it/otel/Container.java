package dev.holdfire.it.otel;

import dev.holdfire.it.harness.Waits;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.io.File;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Undeploys one application and runs two more, with libraries that are "shared" or "isolated". */
public final class Container {
  private Container() {}

  /** Takes commands: "serve", "call" (a tool outside any span), "stop", or its name to start. */
  public static final class Application implements Consumer<String> {
    private OpenTelemetrySdk sdk;

    @Override
    public void accept(String command) {
      switch (command) {
        case "serve" -> new Tools(sdk.getTracer("shop")).serve();
        case "call" -> Shop.warmUp();
        case "stop" -> Sdks.close(sdk);
        // An exporter's own threads would keep its class loader for a minute.
        case "unexported" ->
            sdk =
                OpenTelemetrySdk.builder()
                    .setTracerProvider(
                        Sdks.tracingWith(
                                command, SimpleSpanProcessor.create(SpanExporter.composite()))
                            .build())
                    .build();
        default -> sdk = Sdks.of(command).build();
      }
    }
  }

  public static void main(String[] arguments) throws Exception {
    boolean isShared = arguments[0].equals("shared");
    Predicate<File> isOwn = entry -> !isShared || entry.isDirectory();
    ClassLoader common = loader(isOwn.negate(), ClassLoader.getPlatformClassLoader());

    WeakReference<ClassLoader> undeployed = deployAndForget(loader(isOwn, common));
    Waits.collectUntil(() -> undeployed.get() == null);

    Consumer<String> first = deploy("first", loader(isOwn, common));
    Consumer<String> second = deploy("second", loader(isOwn, common));
    second.accept("serve");
    first.accept("call");
    first.accept("stop");
    second.accept("call");
    second.accept("stop");
  }

  private static WeakReference<ClassLoader> deployAndForget(ClassLoader loader) throws Exception {
    Consumer<String> application = deploy("unexported", loader);
    application.accept("call");
    application.accept("stop");
    return new WeakReference<>(loader);
  }

  @SuppressWarnings("unchecked")
  private static Consumer<String> deploy(String name, ClassLoader loader) throws Exception {
    Consumer<String> application =
        (Consumer<String>)
            loader.loadClass(Application.class.getName()).getConstructor().newInstance();
    Thread starter = new Thread(() -> application.accept(name));
    starter.setContextClassLoader(loader);
    starter.start();
    starter.join();
    return application;
  }

  private static ClassLoader loader(Predicate<File> takes, ClassLoader parent) throws Exception {
    List<URL> urls = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (takes.test(new File(entry))) {
        urls.add(new File(entry).toURI().toURL());
      }
    }
    return new URLClassLoader(urls.toArray(URL[]::new), parent);
  }
}
