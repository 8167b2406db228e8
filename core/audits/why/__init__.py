"""Why a system has its gap: the cues of a swap test, and the proxy words of real groups."""
