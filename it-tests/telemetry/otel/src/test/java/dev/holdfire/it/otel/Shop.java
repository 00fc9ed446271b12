package dev.holdfire.it.otel;

import com.sun.tools.attach.VirtualMachine;
import dev.holdfire.ReadOnly;
import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.autoconfigure.AutoConfiguredOpenTelemetrySdk;
import io.opentelemetry.sdk.trace.ReadWriteSpan;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.SpanProcessor;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.concurrent.TimeUnit;

/** An application that sets up OpenTelemetry in the way that its argument names. */
final class Shop {
  private Shop() {}

  public static void main(String[] arguments) throws Exception {
    switch (arguments[0]) {
      case "none" -> serve(OpenTelemetry.noop());
      case "agent" -> {
        serve(GlobalOpenTelemetry.get());
        fetch();
      }
      case "global" -> {
        Sdks.of("built first").build();
        serveAndClose(Sdks.of("shop").buildAndRegisterGlobal());
      }
      case "local" -> {
        OpenTelemetrySdk.builder().buildAndRegisterGlobal();
        serveAndClose(Sdks.of("shop").build());
      }
      case "autoconfigured" -> serveAndClose(Autoconfigured.sdk());
      case "tracer only" -> keepOnlyTheTracer();
      case "late" -> {
        warmUp();
        serveAndClose(Sdks.of("shop").buildAndRegisterGlobal());
      }
      case "restarted" -> {
        OpenTelemetrySdk first = Sdks.of("first").buildAndRegisterGlobal();
        warmUp();
        Sdks.close(first);
        serveAndClose(Sdks.of("shop").build());
      }
      case "attached global" -> attachAndServe(Sdks.of("shop").buildAndRegisterGlobal());
      case "attached local" -> attachAndServe(Sdks.of("shop").build());
      case "unsampled" ->
          serveAndClose(
              Sdks.of("shop", Sdks.tracing("shop").setSampler(Sampler.alwaysOff())).build());
      case "broken" ->
          serveAndClose(
              Sdks.of("shop", Sdks.tracing("shop").addSpanProcessor(new Broken())).build());
      default -> throw new IllegalArgumentException(arguments[0]);
    }
  }

  @ReadOnly
  static void warmUp() {}

  @ReadOnly
  static void fetch() throws IOException {
    ((HttpURLConnection) URI.create(Sdks.COLLECTOR).toURL().openConnection()).getResponseCode();
  }

  private static void serve(OpenTelemetry telemetry) {
    new Tools(telemetry.getTracer("shop")).serve();
  }

  private static void serveAndClose(OpenTelemetrySdk sdk) {
    serve(sdk);
    Sdks.close(sdk);
  }

  private static void keepOnlyTheTracer() {
    SpanProcessor processor = BatchSpanProcessor.builder(Sdks.exporter()).build();
    Tracer tracer = Sdks.tracingWith("shop", processor).build().get("shop");
    System.gc();
    new Tools(tracer).serve();
    processor.shutdown().join(1, TimeUnit.MINUTES);
  }

  private static void attachAndServe(OpenTelemetrySdk sdk) throws Exception {
    Tools tools = new Tools(sdk.getTracer("shop"));
    VirtualMachine self = VirtualMachine.attach(Long.toString(ProcessHandle.current().pid()));
    self.loadAgent(System.getProperty("it.agent"));
    self.detach();
    tools.serve();
    Sdks.close(sdk);
  }

  /** Apart, because the run with the oldest SDK lacks this library. */
  private static final class Autoconfigured {
    static OpenTelemetrySdk sdk() {
      return AutoConfiguredOpenTelemetrySdk.builder().build().getOpenTelemetrySdk();
    }
  }

  /** Fails on Holdfire's spans: as a read starts, and as any other ends. */
  private static final class Broken implements SpanProcessor {
    @Override
    public void onStart(Context parent, ReadWriteSpan span) {
      if (span.getName().endsWith("checkQuota")) {
        throw new NoClassDefFoundError();
      }
    }

    @Override
    public void onEnd(ReadableSpan span) {
      if (span.getInstrumentationScopeInfo().getName().equals("dev.holdfire")) {
        throw new IllegalStateException();
      }
    }

    @Override
    public boolean isStartRequired() {
      return true;
    }

    @Override
    public boolean isEndRequired() {
      return true;
    }
  }
}
