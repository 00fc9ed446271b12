package dev.holdfire.benchmarks;

import dev.holdfire.Mutating;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** A write whose argument grows. Its cost is that of the digest. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(1)
@State(Scope.Thread)
public class DigestBenchmark {
  private static final int ROW_BYTES = 100;

  @Param({"1000", "100000", "10000000"})
  public int bytes;

  private String text;
  private List<Row> rows;
  private long next;

  record Row(long id, String text) {}

  @Setup
  public void makeArguments() {
    text = "x".repeat(bytes);
    rows =
        IntStream.range(0, bytes / ROW_BYTES)
            .mapToObj(id -> new Row(id, "x".repeat(ROW_BYTES - Long.BYTES)))
            .toList();
  }

  @Benchmark
  public Object text() {
    return write(text, next++);
  }

  @Benchmark
  public Object records() {
    return write(rows, next++);
  }

  @Mutating
  Object write(Object content, long id) {
    return content;
  }
}
