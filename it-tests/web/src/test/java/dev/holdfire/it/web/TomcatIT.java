package dev.holdfire.it.web;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Principal;
import org.apache.catalina.Context;
import org.apache.catalina.authenticator.BasicAuthenticator;
import org.apache.catalina.realm.GenericPrincipal;
import org.apache.catalina.realm.NullRealm;
import org.apache.catalina.startup.Tomcat;
import org.apache.tomcat.util.descriptor.web.ErrorPage;

class TomcatIT extends ServletCases {
  @Override
  int start() throws Exception {
    Tomcat tomcat = new Tomcat();
    tomcat.setBaseDir(
        Files.createTempDirectory(Path.of("target"), "tomcat").toAbsolutePath().toString());
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", LOOPBACK);
    context(tomcat, "", 410)
        .addServletContainerInitializer(
            (unused, servlets) ->
                servlets
                    .addFilter("keys", new OwnKeysFilter())
                    .addMappingForUrlPatterns(null, true, "/filtered"),
            null);
    context(tomcat, "/own", 500);
    Context secured = context(tomcat, "/secured", 410);
    secured.setPreemptiveAuthentication(true);
    secured.getPipeline().addValve(new BasicAuthenticator());
    secured.setRealm(
        new NullRealm() {
          @Override
          public Principal authenticate(String user, String password) {
            return new GenericPrincipal(user);
          }
        });
    tomcat.start();
    return tomcat.getConnector().getLocalPort();
  }

  private static Context context(Tomcat tomcat, String path, int statusWithPage) {
    Context context = tomcat.addContext(path, null);
    var servlet = Tomcat.addServlet(context, "desk", new DeskServlet());
    servlet.setAsyncSupported(true);
    servlet.addMapping("/*");
    ErrorPage page = new ErrorPage();
    page.setErrorCode(statusWithPage);
    page.setLocation("/sorry");
    context.addErrorPage(page);
    return context;
  }
}
