package dev.holdfire.benchmarks;

import dev.holdfire.IdempotencyKey;
import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;
import io.opentelemetry.instrumentation.annotations.WithSpan;
import java.util.concurrent.ThreadLocalRandom;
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

/** One call that succeeds, with a String and a distinct long. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 6, time = 1)
@Measurement(iterations = 21, time = 200, timeUnit = TimeUnit.MILLISECONDS)
@Fork(1)
@State(Scope.Thread)
public class CallBenchmark {
  private final Tools tools = new Tools();
  private String title;
  private long next;

  @Setup
  public void chooseArguments() {
    title = "The printer is on fire";
    next = ThreadLocalRandom.current().nextLong();
  }

  @Benchmark
  public long plain() {
    return tools.plain(title, next++);
  }

  @Benchmark
  public long withSpan() {
    return tools.traced(title, next++);
  }

  @Benchmark
  public long read() {
    return tools.read(title, next++);
  }

  @Benchmark
  public long write() {
    return tools.write(title, next++);
  }

  @Benchmark
  public long keyedWrite() {
    return tools.keyedWrite(title, next++);
  }

  static final class Tools {
    long plain(String title, long id) {
      return id + title.length();
    }

    @WithSpan
    long traced(String title, long id) {
      return plain(title, id);
    }

    @ReadOnly
    long read(String title, long id) {
      return plain(title, id);
    }

    @Mutating
    long write(String title, long id) {
      return plain(title, id);
    }

    @Mutating
    long keyedWrite(String title, @IdempotencyKey long id) {
      return plain(title, id);
    }
  }
}
