package dev.holdfire.agent.heap;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SparseWeakMapTest {
  private final SparseWeakMap<Object, Object> map = new SparseWeakMap<>();

  @Test
  void actsAsAnIdentityMapWhileItOverflowsAndEmpties() {
    List<Object> equalKeys =
        Stream.<Object>generate(ArrayList::new).limit(2 * SparseWeakMap.FEW).toList();
    IdentityHashMap<Object, Object> expected = new IdentityHashMap<>();
    Random random = new Random(1);
    for (int step = 0; step < 20_000; step++) {
      Object key = equalKeys.get(random.nextInt(equalKeys.size()));
      assertThat(map.get(key)).isEqualTo(expected.get(key));
      if (random.nextBoolean()) {
        map.put(key, step);
        expected.put(key, step);
      } else {
        assertThat(map.remove(key)).isEqualTo(expected.remove(key));
      }
    }
  }

  @Test
  void threadsDoNotLoseEachOthersEntries() {
    CompletableFuture<Void> other =
        CompletableFuture.runAsync(this::putAndRemove, work -> new Thread(work).start());
    putAndRemove();
    other.join();
  }

  @Test
  @Timeout(value = 1, unit = TimeUnit.MINUTES)
  void aValueGoesWithItsKey() {
    List<WeakReference<Object>> values = new ArrayList<>();
    for (int i = 0; i < 2 * SparseWeakMap.FEW; i++) {
      values.add(putUnderNewKey());
    }
    while (!values.isEmpty() && !Thread.interrupted()) {
      System.gc();
      values.removeIf(value -> value.refersTo(null));
    }
    assertThat(values).isEmpty();
  }

  private WeakReference<Object> putUnderNewKey() {
    Object value = new Object();
    map.put(new Object(), value);
    return new WeakReference<>(value);
  }

  private void putAndRemove() {
    for (int i = 0; i < 200_000; i++) {
      Object key = new Object();
      map.put(key, i);
      assertThat(map.remove(key)).isEqualTo(i);
      assertThat(map.get(key)).isNull();
    }
  }
}
