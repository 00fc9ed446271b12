package dev.holdfire.it.web;

import jakarta.servlet.DispatcherType;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.EnumSet;
import java.util.List;
import org.eclipse.jetty.ee10.servlet.ErrorPageErrorHandler;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.security.Constraint;
import org.eclipse.jetty.security.HashLoginService;
import org.eclipse.jetty.security.SecurityHandler;
import org.eclipse.jetty.security.UserStore;
import org.eclipse.jetty.security.authentication.BasicAuthenticator;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.handler.ContextHandlerCollection;
import org.eclipse.jetty.util.security.Credential;

class JettyIT extends ServletCases {
  @Override
  int start() throws Exception {
    ServletContextHandler secured = context("/secured", 410);
    secured.setSecurityHandler(anyPassword());
    Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    server.setHandler(
        new ContextHandlerCollection(context("/", 410), context("/own", 500), secured));
    server.start();
    return server.getURI().getPort();
  }

  private static ServletContextHandler context(String path, int statusWithPage) {
    ServletContextHandler context = new ServletContextHandler(path);
    context.addServlet(new DeskServlet(), "/*");
    context.getServletHandler().getServlets()[0].setAsyncSupported(true);
    context.addFilter(new OwnKeysFilter(), "/filtered", EnumSet.of(DispatcherType.REQUEST));
    ErrorPageErrorHandler pages = new ErrorPageErrorHandler();
    pages.addErrorPage(statusWithPage, "/sorry");
    context.setErrorHandler(pages);
    return context;
  }

  private static SecurityHandler anyPassword() {
    Credential any =
        new Credential() {
          @Override
          public boolean check(Object given) {
            return true;
          }
        };
    UserStore users = new UserStore();
    List.of("ann", "bob").forEach(user -> users.addUser(user, any, new String[] {"user"}));
    HashLoginService login = new HashLoginService("desk");
    login.setUserStore(users);
    SecurityHandler.PathMapped security = new SecurityHandler.PathMapped();
    security.put("/*", Constraint.ANY_USER);
    security.setAuthenticator(new BasicAuthenticator());
    security.setLoginService(login);
    return security;
  }
}
