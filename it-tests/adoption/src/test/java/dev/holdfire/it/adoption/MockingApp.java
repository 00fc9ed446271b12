package dev.holdfire.it.adoption;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.mockito.Mockito.CALLS_REAL_METHODS;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.mockStatic;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoMoreInteractions;
import static org.mockito.Mockito.when;
import static org.mockito.Mockito.withSettings;

import dev.holdfire.IdempotencyKey;
import dev.holdfire.Mutating;
import dev.holdfire.RepeatBlockedException;
import java.util.List;
import org.mockito.MockMakers;
import org.mockito.MockSettings;
import org.mockito.MockedStatic;

/** Uses mocks of tools as a user's unit test would, and fails if one of them is guarded. */
public final class MockingApp {
  private static int writes;

  private MockingApp() {}

  public interface Desk {
    @Mutating
    String book(@IdempotencyKey String key);
  }

  public static class Hotel implements Desk {
    @Override
    public synchronized String book(String key) {
      return cancel(key);
    }

    @Mutating
    public static String cancel(@IdempotencyKey String key) {
      writes++;
      throw new IllegalStateException("the answer was lost");
    }
  }

  public static class Hostel implements Desk {
    @Override
    public String book(String key) {
      writes++;
      throw new IllegalStateException("the answer was lost");
    }
  }

  public static void main(String[] args) {
    for (String maker : List.of(MockMakers.INLINE, MockMakers.SUBCLASS)) {
      answersFromItsStubs(mock(Hotel.class, withSettings().mockMaker(maker)));
      answersFromItsStubs(mock(Desk.class, withSettings().mockMaker(maker)));
      MockSettings spying = withSettings().mockMaker(maker).defaultAnswer(CALLS_REAL_METHODS);
      aSpyIsGuardedOnlyInItsRealMethod(
          mock(Hostel.class, spying.spiedInstance(new Hostel())), maker);
    }
    try (MockedStatic<Hotel> hotels = mockStatic(Hotel.class)) {
      hotels.when(() -> Hotel.cancel("static")).thenReturn("first", "second");
      assertThat(List.of(Hotel.cancel("static"), Hotel.cancel("static")))
          .containsExactly("first", "second");
    }
    assertThatThrownBy(() -> Hotel.cancel("static")).isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> Hotel.cancel("static")).isInstanceOf(RepeatBlockedException.class);
    writesOnce(new Hostel(), "real");
  }

  private static void answersFromItsStubs(Desk desk) {
    when(desk.book("key")).thenThrow(new IllegalArgumentException()).thenReturn("first", "second");

    assertThatThrownBy(() -> desk.book("key")).isInstanceOf(IllegalArgumentException.class);
    assertThat(List.of(desk.book("key"), desk.book("key"))).containsExactly("first", "second");
    verify(desk, times(3)).book("key");
    verifyNoMoreInteractions(desk);
  }

  private static void aSpyIsGuardedOnlyInItsRealMethod(Desk spy, String key) {
    doReturn("stubbed").when(spy).book("stubbed");

    writesOnce(spy, key);

    assertThat(spy.book("stubbed")).isEqualTo("stubbed");
    verify(spy, times(2)).book(key);
  }

  private static void writesOnce(Desk desk, String key) {
    writes = 0;
    assertThat(catchThrowable(() -> desk.book(key))).isInstanceOf(IllegalStateException.class);
    assertThat(catchThrowable(() -> desk.book(key))).isInstanceOf(RepeatBlockedException.class);
    assertThat(writes).isEqualTo(1);
  }
}
