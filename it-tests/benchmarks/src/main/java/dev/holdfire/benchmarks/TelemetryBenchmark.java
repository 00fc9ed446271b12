package dev.holdfire.benchmarks;

import com.sun.net.httpserver.HttpServer;
import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;
import io.opentelemetry.instrumentation.annotations.WithSpan;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * What a call costs with each destination for its span, beside the OpenTelemetry Java agent's own
 * {@code @WithSpan}. Spans go to a receiver in the same JVM, which discards them.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 8, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(2)
@State(Scope.Benchmark)
public class TelemetryBenchmark {
  /** Fixed, because the OpenTelemetry agent must know it before the JVM starts. */
  private static final int PORT = 24_318;

  private static final String EXPORT =
      "-Dotel.exporter.otlp.traces.endpoint=http://127.0.0.1:" + PORT;
  private static final String NO_METRICS = "-Dotel.metrics.exporter=none";
  private static final String NO_LOGS = "-Dotel.logs.exporter=none";
  private static final String OTEL_AGENT =
      "-javaagent:it-tests/benchmarks/target/opentelemetry-javaagent.jar";

  private long next;

  @Setup
  public void listen() throws IOException {
    HttpServer receiver = HttpServer.create(new InetSocketAddress("127.0.0.1", PORT), 0);
    receiver.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
            exchange.sendResponseHeaders(200, -1);
          }
        });
    // Started by a daemon, its thread is one too, and takes the last spans as the JVM exits.
    Thread starter = new Thread(receiver::start);
    starter.setDaemon(true);
    starter.start();
  }

  @Benchmark
  public long readNotExported() {
    return read(next++);
  }

  @Benchmark
  public long writeNotExported() {
    return write(next++);
  }

  @Benchmark
  @Fork(value = 2, jvmArgsAppend = EXPORT)
  public long writeThroughBundledSdk() {
    return write(next++);
  }

  @Benchmark
  @Fork(
      value = 2,
      jvmArgsAppend = {OTEL_AGENT, EXPORT, NO_METRICS, NO_LOGS})
  public long writeThroughOtelAgent() {
    return write(next++);
  }

  @Benchmark
  @Fork(
      value = 2,
      jvmArgsAppend = {OTEL_AGENT, EXPORT, NO_METRICS, NO_LOGS})
  public long withSpanOfOtelAgent() {
    return traced(next++);
  }

  @ReadOnly
  long read(long id) {
    return id;
  }

  @Mutating
  long write(long id) {
    return id;
  }

  @WithSpan
  long traced(long id) {
    return id;
  }
}
