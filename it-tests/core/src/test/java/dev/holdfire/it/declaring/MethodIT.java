package dev.holdfire.it.declaring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.calls.ToolCase;
import dev.holdfire.it.harness.FarSide;
import dev.holdfire.it.harness.ForkedTest;
import java.io.UncheckedIOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;

class MethodIT extends ToolCase {
  @ForkedTest(bothWays = true)
  void aPrivateMethodIsATool() {
    assertWrite(this::privateWrite);
  }

  @Mutating
  private void privateWrite(String title) {
    far.send(title);
  }

  @ForkedTest(bothWays = true)
  void staticMethodsOfClassesAndInterfacesAreTools() {
    assertWrite(title -> staticWrite(far, title));
    assertWrite(title -> Mailer.broadcast(far, title));
  }

  @Mutating
  static void staticWrite(@Incidental FarSide far, String title) {
    far.send(title);
  }

  @ForkedTest(bothWays = true)
  void aDefaultMethodIsATool() {
    Mailer mailer = () -> far;
    assertWrite(mailer::mail);
  }

  @ForkedTest
  void aToolCalledByReflectionIsGuarded() throws NoSuchMethodException {
    Method tool = MethodIT.class.getDeclaredMethod("privateWrite", String.class);
    lose(() -> privateWrite(title));
    assertThat(unsent(InvocationTargetException.class, () -> tool.invoke(this, title)))
        .hasCauseInstanceOf(RepeatBlockedException.class);
    assertThat(tool.getAnnotation(Mutating.class)).isNotNull();
    assertThat(tool.getParameters()[0].getName()).isEqualTo("title");
  }

  @ForkedTest
  void aToolCalledWhileItsClassIsInitialisedIsGuarded() {
    assertThat(Eager.FAR.count()).isEqualTo(1);
  }

  @ForkedTest(bothWays = true)
  void anUnmarkedOverloadOfAToolIsNone() {
    assertNoTool(this::staticWrite);
  }

  void staticWrite(String title) {
    far.send(title);
  }

  @ForkedTest(bothWays = true)
  void anAnnotationOfTheApplicationCanMarkATool() {
    Marked tools = new Marked();
    assertWrite(tools::write);
    assertWrite(tools::audited);
    assertRead(tools::read);
    assertNoTool(tools::namesake);
  }

  @ForkedTest
  void aMetaAnnotationCarriesItsOptions() {
    Marked tools = new Marked();
    assertThat(List.of(tools.alert(title), tools.alert(title))).containsExactly("#1", "#1");
  }

  interface Mailer {
    FarSide server();

    @Mutating
    default void mail(String title) {
      server().send(title);
    }

    @Mutating
    static void broadcast(@Incidental FarSide far, String title) {
      far.send(title);
    }
  }

  static final class Eager {
    static final FarSide FAR = new FarSide().losingEveryAnswer();

    static {
      thrown(UncheckedIOException.class, Eager::register);
      thrown(RepeatBlockedException.class, Eager::register);
    }

    private Eager() {}

    @Mutating
    static void register() {
      FAR.send("register");
    }
  }

  @Mutating
  @Retention(RetentionPolicy.RUNTIME)
  @interface Command {}

  /** Marks itself too, as {@code Documented} does. */
  @Command
  @AuditedCommand
  @Retention(RetentionPolicy.RUNTIME)
  @interface AuditedCommand {}

  @Mutating(dedupe = "1h")
  @Retention(RetentionPolicy.RUNTIME)
  @interface Alert {}

  @ReadOnly
  @Retention(RetentionPolicy.RUNTIME)
  @interface Query {}

  interface OtherLibrary {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Mutating {}
  }

  final class Marked {
    @Command
    void write(String title) {
      far.send(title);
    }

    @AuditedCommand
    void audited(String title) {
      far.send(title);
    }

    @Alert
    String alert(String title) {
      return far.send(title);
    }

    @Query
    void read(String title) {
      far.send(title);
    }

    @OtherLibrary.Mutating
    void namesake(String title) {
      far.send(title);
    }
  }
}
