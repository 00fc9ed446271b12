package dev.holdfire.benchmarks;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/** The process that {@link ExportCost} measures. Each line of input asks for calls at a rate. */
public final class PacedCalls {
  private static final int BURST = 200;

  private PacedCalls() {}

  /** Takes the name of a method of {@link CallBenchmark}. */
  public static void main(String[] arguments) throws IOException {
    CallBenchmark calls = new CallBenchmark();
    calls.chooseArguments();
    LongSupplier call =
        switch (arguments[0]) {
          case "withSpan" -> calls::withSpan;
          case "write" -> calls::write;
          default -> calls::plain;
        };
    BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, US_ASCII));
    for (String order = orders.readLine(); order != null; order = orders.readLine()) {
      String[] countAndRate = order.split(" ", 2);
      System.out.println(
          repeat(call, Integer.parseInt(countAndRate[0]), Integer.parseInt(countAndRate[1])));
    }
  }

  /** It never catches up after a pause, since that burst could overflow a queue. */
  private static long repeat(LongSupplier call, int count, int eachSecond) {
    long sum = 0;
    for (int made = 1; made <= count; made++) {
      sum += call.getAsLong();
      if (made % BURST == 0) {
        LockSupport.parkNanos(BURST * 1_000_000_000L / eachSecond);
      }
    }
    return sum;
  }
}
