package sandbox

import (
	"syscall"
)

// endWithParent leaves no server behind, even if a test binary is killed.
func endWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
