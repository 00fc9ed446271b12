package dev.holdfire.benchmarks;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/**
 * A process that makes calls when asked to. Each line of input has their number and the rate, and
 * is answered with the nanoseconds that they took.
 */
public final class PacedCalls {
  static final int UNPACED = 0;

  private static final int BURST = 200;

  @SuppressWarnings("UnusedVariable") // It keeps the compiler from dropping the calls.
  private static volatile long results;

  private PacedCalls() {}

  /** Takes the name of a method of {@link CallBenchmark}. */
  public static void main(String[] arguments) throws IOException {
    CallBenchmark calls = new CallBenchmark();
    calls.chooseArguments();
    LongSupplier call =
        switch (arguments[0]) {
          case "withSpan" -> calls::withSpan;
          case "read" -> calls::read;
          case "write" -> calls::write;
          case "keyedWrite" -> calls::keyedWrite;
          default -> calls::plain;
        };
    BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, US_ASCII));
    for (String order = orders.readLine(); order != null; order = orders.readLine()) {
      String[] countAndRate = order.split(" ", 2);
      long began = System.nanoTime();
      results = repeat(call, Integer.parseInt(countAndRate[0]), Integer.parseInt(countAndRate[1]));
      System.out.println(System.nanoTime() - began);
    }
  }

  static Process start(List<String> options, String method) throws IOException {
    return Jvms.ofMain(options, PacedCalls.class, method)
        .redirectError(ProcessBuilder.Redirect.DISCARD)
        .start();
  }

  /** Has a started process make calls, and gives the nanoseconds that passed for each. */
  static double order(Process process, int count, int eachSecond) {
    new PrintWriter(process.outputWriter(), true).println(count + " " + eachSecond);
    String answer =
        process
            .inputReader()
            .lines()
            .findFirst()
            .orElseThrow(() -> new IllegalStateException("A measured process has ended"));
    return Double.parseDouble(answer) / count;
  }

  /** It never catches up after a pause, since that burst could overflow a queue. */
  private static long repeat(LongSupplier call, int count, int eachSecond) {
    long sum = 0;
    for (int made = 1; made <= count; made++) {
      sum += call.getAsLong();
      if (eachSecond != UNPACED && made % BURST == 0) {
        LockSupport.parkNanos(BURST * 1_000_000_000L / eachSecond);
      }
    }
    return sum;
  }
}
