package dev.holdfire.it.adoption;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.ForkedTest;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.output.TeeWriter;

/** A full parse reads every supertype's class file, the JDK's too; the first look does not. */
class ClassLoadingIT {
  private static final String SETTINGS =
      "mutating=com.acme.*#*,tool:write*,org.apache.*#neverDeclared*,"
          + "org.apache.commons.io.input.TeeReader#close";

  @ForkedTest(settings = SETTINGS)
  void onlyAClassThatARuleCanMatchIsParsed() throws Exception {
    List<String> read = new ArrayList<>();
    URL[] jar = {Apps.home(TeeWriter.class).toUri().toURL()};
    try (URLClassLoader loader =
        new URLClassLoader(jar, ClassLoader.getPlatformClassLoader()) {
          @Override
          public InputStream getResourceAsStream(String name) {
            read.add(name);
            return super.getResourceAsStream(name);
          }
        }) {
      loader.loadClass(TeeWriter.class.getName());
      assertThat(read).doesNotHaveDuplicates().doesNotContain("java/lang/Object.class");

      loader.loadClass("org.apache.commons.io.input.TeeReader");
      assertThat(read).contains("java/lang/Object.class");
    }
  }
}
