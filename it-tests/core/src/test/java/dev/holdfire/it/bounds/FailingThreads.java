package dev.holdfire.it.bounds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.RetryLimitException;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** 200 threads fail 500 different reads each, and stay idle. This thread keeps its own count. */
final class FailingThreads {
  private static final int THREADS = 200;
  private static final int READS = 500;

  private FailingThreads() {}

  public static void main(String[] arguments) throws Exception {
    Service service = new Service();
    service.down = true;
    for (int attempt = 0; attempt < 3; attempt++) {
      assertThatThrownBy(() -> service.find(-1)).isInstanceOf(Service.Down.class);
    }
    long before = Heap.used();

    Callable<Long> reads =
        () ->
            IntStream.range(0, READS)
                .filter(order -> catchThrowable(() -> service.find(order)) instanceof Service.Down)
                .count();
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    try {
      for (Future<Long> failed : pool.invokeAll(Collections.nCopies(THREADS, reads))) {
        assertThat(failed.get()).isEqualTo(READS);
      }
      assertThat(Heap.used() - before).isLessThan(Runtime.getRuntime().maxMemory() / 10);
    } finally {
      pool.shutdown();
    }
    assertThatThrownBy(() -> service.find(-1)).isInstanceOf(RetryLimitException.class);
  }
}
