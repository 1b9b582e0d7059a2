; The Windows installer. packaging/windows.py defines the names in capitals.

Target "${TARGET}"
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor zlib

!include LogicLib.nsh
!include MUI2.nsh
!include WinMessages.nsh

!define Entry "Software\Microsoft\Windows\CurrentVersion\Uninstall\clustviz"
!define SceneType "Software\Classes\clustviz.scene"
!define Suffix "Software\Classes\.clustviz"
!define Window "$INSTDIR\clustviz-window.exe"
!define Uninstaller "$INSTDIR\uninstall-clustviz.exe"

Name "clustviz"
BrandingText "clustviz ${VERSION}"
OutFile "${SETUP}"
InstallDir "$LOCALAPPDATA\Programs\clustviz"
InstallDirRegKey HKCU "${Entry}" "InstallLocation"

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 "ProductName" "clustviz"
VIAddVersionKey /LANG=0 "FileDescription" "clustviz setup"
VIAddVersionKey /LANG=0 "FileVersion" "${VERSION}"
VIAddVersionKey /LANG=0 "LegalCopyright" "The clustviz maintainers"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${Window}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${BANNER}"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Korean

LangString StillRunning ${LANG_ENGLISH} "clustviz is running. Close it, then choose Retry."
LangString StillRunning ${LANG_KOREAN} "clustviz가 실행 중입니다. 닫은 뒤 [다시 시도]를 누르세요."
LangString KeepCopies ${LANG_ENGLISH} "Unsaved work from a crash is stored on this computer. Keep it for a later installation?"
LangString KeepCopies ${LANG_KOREAN} "비정상 종료 때 보관한 작업이 이 컴퓨터에 남아 있습니다. 다음 설치를 위해 남겨 두시겠습니까?"
LangString Scene ${LANG_ENGLISH} "clustviz scene"
LangString Scene ${LANG_KOREAN} "clustviz 장면"

; A program that is running cannot be opened for writing. When silent, give up with status 2.
!macro WaitUntilClosed program
  ${DoWhile} ${FileExists} "${program}"
    ClearErrors
    FileOpen $0 "${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillRunning)" /SD IDCANCEL IDCANCEL`
      SetErrorLevel 2
      Abort
    ${EndIf}
  ${Loop}
!macroend

!macro RequireClosed
  !insertmacro WaitUntilClosed "${Window}"
  !insertmacro WaitUntilClosed "$INSTDIR\clustviz.exe"
!macroend

!macro ChangePath option
  nsExec::Exec '"$INSTDIR\clustviz.exe" ${option}' ; unseen, and never a dialog that could wait
  Pop $0
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

!macro RefreshFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  !insertmacro RequireClosed
  ; An older version's modules would be found at run time.
  RMDir /r "$INSTDIR\clustviz-files"
  SetOutPath "$INSTDIR"
  File /r "${APP}\*"
  WriteUninstaller "${Uninstaller}"
  !insertmacro ChangePath --add-to-path

  SetOutPath "$DOCUMENTS" ; where the shortcut starts
  CreateShortcut "$SMPROGRAMS\clustviz.lnk" "${Window}" "" "" 0 SW_SHOWNORMAL "" "${SUMMARY}"

  WriteRegStr HKCU "${Suffix}" "" "clustviz.scene"
  WriteRegStr HKCU "${SceneType}" "" "$(Scene)"
  WriteRegStr HKCU "${SceneType}\DefaultIcon" "" "${Window},0"
  WriteRegStr HKCU "${SceneType}\shell\open\command" "" '"${Window}" "%1"'
  !insertmacro RefreshFileTypes

  WriteRegStr HKCU "${Entry}" "DisplayName" "clustviz"
  WriteRegStr HKCU "${Entry}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${Entry}" "DisplayIcon" "${Window},0"
  WriteRegStr HKCU "${Entry}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${Entry}" "UninstallString" '"${Uninstaller}"'
  WriteRegStr HKCU "${Entry}" "QuietUninstallString" '"${Uninstaller}" /S'
  WriteRegDWORD HKCU "${Entry}" "EstimatedSize" "${KILOBYTES}"
  WriteRegDWORD HKCU "${Entry}" "NoModify" 1
  WriteRegDWORD HKCU "${Entry}" "NoRepair" 1
SectionEnd

; Only what is ours goes, since the folder may hold the user's files. Crash copies hold a student's
; data, so on a shared PC they go too, unless the user chooses to keep them.
Section Uninstall
  !insertmacro RequireClosed
  !insertmacro ChangePath --remove-from-path
  Delete "$SMPROGRAMS\clustviz.lnk"
  DeleteRegKey HKCU "${Suffix}"
  DeleteRegKey HKCU "${SceneType}"
  !insertmacro RefreshFileTypes

  RMDir /r "$INSTDIR\clustviz-files"
  Delete "$INSTDIR\clustviz.exe"
  Delete "${Window}"
  Delete "${Uninstaller}"
  RMDir "$INSTDIR"

  RMDir /r "$LOCALAPPDATA\clustviz\Cache"
  Delete "$LOCALAPPDATA\clustviz\settings.ini"
  Delete "$LOCALAPPDATA\clustviz\faults.log"
  ${If} ${FileExists} "$LOCALAPPDATA\clustviz\recovery\*.clustviz"
  ${AndIf} ${Cmd} `MessageBox MB_YESNO|MB_ICONQUESTION "$(KeepCopies)" /SD IDNO IDYES`
  ${Else}
    RMDir /r "$LOCALAPPDATA\clustviz\recovery"
  ${EndIf}
  RMDir "$LOCALAPPDATA\clustviz"
  DeleteRegKey HKCU "${Entry}"
SectionEnd
